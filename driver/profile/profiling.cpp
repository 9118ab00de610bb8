#include "driver/profile/profiling.h"

#include "driver/profile/features.h"
#include "driver/replay/compile.h"
#include "driver/replay/link.h"
#include "support/installation.h"
#include "support/parallel.h"

namespace ct {
namespace {

Path fileOf(const Path &scratch, auto id, const char *extension) {
  return scratch / (numberOf(id) + extension);
}

Limits until(Deadline deadline) {
  return {.seconds = timeUntil(deadline)};
}

llvm::Error buildCountingObject(const Unit &unit, UnitId index, const Path &scratch, bool simulate,
                                Deadline deadline, ParsedUnit &parsed) {
  const Path object = fileOf(scratch, index, ".o");
  if (unit.call.instrumented)
    return runToSuccess(compileCommand(unit, object), until(deadline));
  parsed.bitcode = fileOf(scratch, index, ".bc");
  const Instant start = currentTime();
  CT_CHECK(emitBitcode(unit, parsed.bitcode, until(deadline)).moveInto(parsed.dependencies));
  parsed.seconds = currentTime() - start;
  const Path counting = fileOf(scratch, index, ".counting.bc");
  CT_CHECK(instrumentUnit(parsed.bitcode, counting, fileOf(scratch, index, ".counts"), simulate));
  Command command = bitcodeCommand(unit, counting, object);
  llvm::append_values(command.arguments, "-O0", "-g0", "-fno-lto", "-fno-profile-use");
  return runToSuccess(command, until(deadline));
}

llvm::Expected<Substitutions>
buildCountingCopy(const Project &project, const std::vector<UnitId> &units, const Path &scratch,
                  bool simulate, Deadline deadline, IdVector<UnitId, ParsedUnit> &parsed) {
  CT_CHECK(runJobs(units.size(), [&](size_t job) {
    const UnitId index = units[job];
    return buildCountingObject(project.units[index], index, scratch, simulate, deadline,
                               parsed[index]);
  }));
  LinkChanges changes{.runtime = runtimePath()};
  for (const UnitId unit : units)
    changes.objects[unit] = fileOf(scratch, unit, ".o");
  Substitutions files;
  for (const auto &[index, image] : project.images.entries()) {
    CT_TRY(file, relink(image, changes, fileOf(scratch, index, ".image"), until(deadline)));
    files[image.file] = file;
  }
  return files;
}

} // namespace

llvm::Expected<ProgramProfile> profileAtO0(const Project &project, const std::vector<UnitId> &units,
                                           Runner &runner, const Path &scratch, bool simulate,
                                           Seconds runSeconds, Deadline deadline) {
  ProgramProfile profile;
  profile.parsed.resize(project.units.size());
  profile.units.resize(project.units.size());
  CT_TRY(files, buildCountingCopy(project, units, scratch, simulate, deadline, profile.parsed));
  CT_TRY(complete, runner.runUnjudged(files, runSeconds));
  profile.complete = complete;

  CT_CHECK(runJobs(project.units.size(), [&](size_t job) -> llvm::Error {
    const UnitId index{job};
    if (profile.parsed[index].bitcode.empty())
      return llvm::Error::success();
    return readUnitProfile(profile.parsed[index].bitcode, fileOf(scratch, index, ".counts"))
        .moveInto(profile.units[index]);
  }));
  Events software;
  double cost = 0;
  for (const UnitProfile &unit : profile.units) {
    cost += unit.cost();
    for (const auto &[name, count] : unit.counters)
      software[name] += count;
  }
  const Events hardware = readHardwareCounters(scratch);
  profile.features = featuresOf(software, readSimulatedCounters(scratch, cost), hardware);
  profile.usedHardware = hardware.contains("PAPI_TOT_INS");
  return profile;
}

} // namespace ct
