#include "driver/profile/program.h"

#include "driver/measure/confirm.h"
#include "driver/profile/sampling.h"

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

} // namespace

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
                                               Progress &progress) {
  const Project &project = found.project;
  const Path counting = found.scratch.path() / "runs/profile",
             plain = found.scratch.path() / "plain";
  CT_CHECK(makePrivateFolder(counting));
  CT_CHECK(makePrivateFolder(plain));
  CT_TRY(tunable, tunableUnits(project, filter));
  CT_CHECK(requireTimeToConfirm(found, budget));

  progress.stage("profiling at -O0");
  CT_TRY(units, unitsWorthProfiling(project, *found.runner, budget));
  CT_TRY(profile, profileAtO0(project, units, *found.runner, counting, found.runSeconds,
                              budget * shares::profiledRun, budget.end()));
  if (!profile.complete)
    progress.note("the -O0 run was cut off, so only the start of the workload was profiled");
  CT_TRY(code, pickHotUnits(project, profile.units, tunable));

  progress.stage("building the baseline");
  for (HotUnit &hot : code.units) {
    CT_CHECK(roundingOf(project.units[hot.unit], profile.parsed[hot.unit].bitcode,
                        hot.profile.digest, plain, budget.end())
                 .moveInto(hot.rounding));
    if (hot.rounding == Rounding::Fragile)
      progress.note(std::format("the floating-point results of {} depend on how it is optimised, "
                                "so it gets only choices that keep them",
                                project.units[hot.unit].source.filename().string()));
  }
  CT_TRY(baseline, buildBaseline(project, profile, code, plain, budget.end()));
  IdVector<GroupId, MergeGroup> groups = findMergeGroups(project, profile, code, baseline, plain);
  code.canMerge = !groups.empty();
  code.mergesSeveral =
      llvm::any_of(groups, [](const MergeGroup &group) { return group.members.size() > 1; });
  return ProfiledProgram{project, std::move(profile), std::move(code), std::move(baseline),
                         std::move(groups)};
}

} // namespace ct
