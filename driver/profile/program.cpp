#include "driver/profile/program.h"

#include "driver/measure/confirm.h"
#include "driver/profile/sampling.h"
#include "passes/carry/outlines.h"
#include "passes/ir/frontend.h"
#include "runtime/pmu.h"
#include "support/parallel.h"

#include <llvm/IR/Module.h>

namespace ct {
namespace {

/// Discovery, the -O0 run, calibration, one candidate's race and the shortest confirmation.
constexpr int leastRuns = 1 + 3 + 3 + 4 + 2 * (minConfirmationPairs + 1);

llvm::Error requireTimeToConfirm(const DiscoveredProgram &found, const Budget &budget) {
  const Seconds run = found.runSeconds + found.extraSeconds;
  if (leastRuns * run <= budget.total)
    return llvm::Error::success();
  const std::string cause = found.extraSeconds < found.runSeconds ? ""
                            : found.largestCopy.empty()
                                ? " with its files kept private"
                                : " with a private copy of " + found.largestCopy.string();
  return fail("the workload takes {:.1f} s{}, too long to confirm a gain within the budget; give "
              "--budget {}s or more, or a shorter input",
              run.count(), cause, std::ceil(2 * leastRuns * run.count()));
}

/// A PMU would count the simulation's own work. And a simulated -O0 run takes some 25 times as long
/// as the optimised one, which must not get the profile cut off.
bool shouldSimulate(Seconds plainSeconds, Seconds runSeconds) {
  return !runtime::hasPmu() && (plainSeconds < 50ms || 50 * plainSeconds < runSeconds);
}

llvm::Error examineHotUnits(HotCode &code, const Project &project, const ProgramProfile &profile,
                            const Path &scratch, Deadline deadline) {
  return runJobs(code.units.size(), [&](size_t job) -> llvm::Error {
    HotUnit &hot = code.units[HotUnitId{job}];
    llvm::LLVMContext context;
    CT_TRY(module, readBitcode(profile.parsed[hot.unit].bitcode, context));
    hot.outlines = outlineAndRound(*module, hot.profile, code.totalCost);
    return roundingOf(project.units[hot.unit], *module, hot.profile.digest,
                      scratch / ("rounding-" + numberOf(hot.unit)), deadline)
        .moveInto(hot.rounding);
  });
}

} // namespace

const MergeGroup *ProfiledProgram::groupOf(HotUnitId hot) const {
  const auto group = llvm::find_if(
      groups, [&](const MergeGroup &one) { return llvm::is_contained(one.members, hot); });
  return group == groups.end() ? nullptr : &*group;
}

Seconds budgetThatFits(const DiscoveredProgram &found) {
  constexpr size_t mostUnits = 48;
  constexpr int cleanBuilds = 12, runs = 3 * leastRuns;
  std::vector<Seconds> compiles;
  for (const Unit &unit : found.project.units)
    compiles.push_back(unit.record.seconds / unit.record.sources.size());
  std::ranges::sort(compiles, std::greater());
  compiles.resize(mostUnits);
  Seconds build =
      std::max(compiles.front(), std::ranges::fold_left(compiles, Seconds(), std::plus()) /
                                     llvm::parallel::getThreadCount());
  for (const Image &image : found.project.images)
    build += image.record.sources.empty() ? image.record.seconds : 0s;
  return std::chrono::ceil<std::chrono::duration<int64_t, std::deca>>(
      cleanBuilds * build + runs * (found.runSeconds + found.extraSeconds));
}

llvm::Error budgetRanOut(const DiscoveredProgram &found, const Budget &budget) {
  return fail("the budget of {:.0f} s ran out before a candidate could be built and confirmed; "
              "give --budget {:.0f}s or more",
              budget.total.count(), std::max(budgetThatFits(found), 2 * budget.total).count());
}

llvm::Expected<DiscoveredProgram> discoverProgram(const Target &target, const RecordStore &records,
                                                  const Budget &budget, Progress &progress) {
  if (llvm::Error error = removeAbandonedScratch())
    llvm::errs() << "clang-tune: warning: " << llvm::toString(std::move(error)) << "\n";
  CT_TRY(scratch, Scratch::create());
  progress.stage("running the workload");
  CT_TRY(runner, Runner::create(target.workloads, scratch.path() / "runs"));
  CT_TRY(discovery, runner->discover(budget * shares::firstRun));
  CT_TRY(project, findProject(discovery.loaded, target.program, records));
  return DiscoveredProgram{std::move(scratch),    std::move(runner),      std::move(project),
                           discovery.wallSeconds, discovery.extraSeconds, discovery.largestCopy};
}

llvm::Expected<ProfiledProgram> profileProgram(const DiscoveredProgram &found,
                                               const SourceFilter &filter, const Budget &budget,
                                               Progress &progress, Purpose purpose) {
  const Project &project = found.project;
  const Path counting = found.scratch.path() / "runs/profile",
             plain = found.scratch.path() / "plain";
  CT_CHECK(makePrivateFolder(counting));
  CT_CHECK(makePrivateFolder(plain));
  CT_TRY(tunable, tunableUnits(project, filter));
  if (purpose == Purpose::Search)
    CT_CHECK(requireTimeToConfirm(found, budget));

  progress.stage("profiling at -O0");
  CT_TRY(units, unitsWorthProfiling(project, *found.runner, budget));
  const Seconds runSeconds = budget * shares::profiledRun;
  CT_TRY(profile,
         profileAtO0(project, units, *found.runner, counting,
                     purpose == Purpose::Search && shouldSimulate(found.runSeconds, runSeconds),
                     runSeconds, budget.end()));
  if (!profile.complete)
    progress.note("the -O0 run was cut off, so only the start of the workload was profiled");
  CT_TRY(code, pickHotUnits(project, profile.units, tunable));
  if (purpose == Purpose::Update)
    addUnitsTunedAlong(code, project, profile.units, tunable);

  progress.stage("building the baseline");
  CT_CHECK(examineHotUnits(code, project, profile, plain, budget.end()));
  for (const HotUnit &hot : code.units) {
    if (hot.rounding == Rounding::Fragile)
      progress.note(formatText("the floating-point results of {} depend on how it is optimised, "
                               "so it gets only choices that keep them",
                               project.units[hot.unit].source.filename().string()));
  }
  CT_TRY(baseline, buildBaseline(project, profile, code, plain, budget.end()));
  CT_TRY(groups, findMergeGroups(project, profile, code));
  code.canMerge = !groups.empty();
  code.gainsByMerging = llvm::any_of(groups, std::mem_fn(&MergeGroup::isLikelyToGain));
  return ProfiledProgram{project, std::move(profile), std::move(code), std::move(baseline),
                         std::move(groups)};
}

} // namespace ct
