#include "driver/tune/profiling.h"

#include "driver/replay/compile.h"
#include "driver/replay/link.h"
#include "driver/support/installation.h"
#include "driver/support/parallel.h"
#include "driver/tune/features.h"
#include "runtime/pmu.h"

#include <numeric>

namespace ct {
namespace {

Path fileOf(const Path &scratch, size_t unit, const char *extension) {
  return scratch / (std::to_string(unit) + extension);
}

Limits until(double deadline) {
  return {.seconds = deadline - monotonicSeconds()};
}

llvm::Error buildCountingObject(const Unit &unit, size_t index, const Path &scratch, bool simulate,
                                double deadline, ParsedUnit &parsed) {
  const Path object = fileOf(scratch, index, ".o");
  if (unit.call.instrumented)
    return runToSuccess(compileCommand(unit, object), until(deadline));
  parsed.bitcode = fileOf(scratch, index, ".bc");
  const double start = monotonicSeconds();
  CT_CHECK(emitBitcode(unit, parsed.bitcode, until(deadline)).moveInto(parsed.dependencies));
  parsed.seconds = monotonicSeconds() - start;
  const Path counting = fileOf(scratch, index, ".counting.bc");
  CT_CHECK(instrumentUnit(parsed.bitcode, counting, fileOf(scratch, index, ".counts"), simulate));
  Command command = bitcodeCommand(unit, counting, object);
  llvm::append_values(command.arguments, "-O0", "-g0", "-fno-lto", "-fno-profile-use");
  return runToSuccess(command, until(deadline));
}

llvm::Expected<Substitutions> buildCountingCopy(const Project &project,
                                                const std::vector<size_t> &units,
                                                const Path &scratch, bool simulate, double deadline,
                                                std::vector<ParsedUnit> &parsed) {
  CT_CHECK(runJobs(units.size(), [&](size_t job) {
    const size_t index = units[job];
    return buildCountingObject(project.units[index], index, scratch, simulate, deadline,
                               parsed[index]);
  }));
  LinkChanges changes{.runtime = runtimePath()};
  for (const size_t unit : units)
    changes.objects[unit] = fileOf(scratch, unit, ".o");
  Substitutions files;
  for (const auto &[index, image] : llvm::enumerate(project.images)) {
    CT_TRY(file, relink(image, changes, fileOf(scratch, index, ".image"), until(deadline)));
    files[image.file] = file;
  }
  return files;
}

/// A PMU would count the simulation's own work. And a simulated -O0 run takes some 25 times as long
/// as the optimised one, which must not get the profile cut off.
bool shouldSimulate(double plainSeconds, double runSeconds) {
  return !runtime::hasPmu() && (plainSeconds < 0.05 || 50 * plainSeconds < runSeconds);
}

double costOf(const UnitProfile &unit) {
  return std::accumulate(
      unit.functions.begin(), unit.functions.end(), 0.0,
      [](double sum, const FunctionProfile &function) { return sum + function.cost; });
}

} // namespace

llvm::Expected<ProgramProfile> profileAtO0(const Project &project, const std::vector<size_t> &units,
                                           Runner &runner, const Path &scratch, double plainSeconds,
                                           double runSeconds, double deadline) {
  ProgramProfile profile;
  profile.parsed.resize(project.units.size());
  profile.units.resize(project.units.size());
  llvm::Expected<Substitutions> files = buildCountingCopy(
      project, units, scratch, shouldSimulate(plainSeconds, runSeconds), deadline, profile.parsed);
  if (!files && monotonicSeconds() > deadline) {
    llvm::consumeError(files.takeError());
    return fail("the budget ran out while {0} units were being built for profiling; raise --budget",
                units.size());
  }
  CT_CHECK(files.takeError());
  CT_TRY(complete, runner.runUnjudged(*files, runSeconds));
  profile.complete = complete;

  CT_CHECK(runJobs(project.units.size(), [&](size_t index) -> llvm::Error {
    if (profile.parsed[index].bitcode.empty())
      return llvm::Error::success();
    return readUnitProfile(profile.parsed[index].bitcode, fileOf(scratch, index, ".counts"))
        .moveInto(profile.units[index]);
  }));
  Events software;
  double cost = 0;
  for (const UnitProfile &unit : profile.units) {
    cost += costOf(unit);
    for (const auto &[name, count] : unit.counters)
      software[name] += count;
  }
  const Events hardware = readHardwareCounters(scratch);
  profile.features = featuresOf(software, readSimulatedCounters(scratch, cost), hardware);
  profile.usedHardware = hardware.contains("PAPI_TOT_INS");
  return profile;
}

llvm::Expected<HotCode> pickHotUnits(const Project &project, const ProgramProfile &profile,
                                     const std::vector<size_t> &tunable) {
  constexpr double leastShare = 0.003;
  constexpr size_t maxUnits = 32;
  HotCode code;
  for (const UnitProfile &unit : profile.units)
    code.totalCost += costOf(unit);
  for (const size_t unit : tunable)
    // Memory is often allocated far from the code that spends its time in it.
    if (const double share = costOf(profile.units[unit]) / code.totalCost;
        share >= leastShare || (share > 0 && profile.units[unit].hasLargeBlocks))
      code.units.push_back({unit, share, profile.units[unit], share < leastShare});
  std::ranges::stable_sort(code.units, std::greater(), &HotUnit::share);
  code.units.resize(std::min(code.units.size(), maxUnits));
  if (!code.units.empty() && !code.units.front().onlyAllocates)
    return code;

  const auto hottest = std::ranges::max_element(profile.units, {}, costOf);
  if (costOf(*hottest) == 0)
    return fail("the workload ran no code that clang-tune compiled; clean, then build again with "
                "CC=clang-tune and CXX=clang-tune++");
  const Unit &unit = project.units[hottest - profile.units.begin()];
  return fail("the time goes to {0}, which cannot be tuned: {1}", unit.source.string(),
              unit.call.untunable.empty() ? "--only or --exclude leaves it out"
                                          : unit.call.untunable);
}

} // namespace ct
