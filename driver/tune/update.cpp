#include "driver/tune/update.h"

#include "driver/evaluate/builder.h"
#include "driver/replay/rebuild.h"
#include "driver/results/updated_tunings.h"
#include "support/installation.h"

namespace ct {
namespace {

llvm::Error requireTuning(const ProfiledProgram &program, const CacheUpdater &updater) {
  if (updater.inherited().size() > 0)
    return llvm::Error::success();
  return fail("{} has no tuning to update; run `clang-tune tune` first",
              program.project.images.front().file.string());
}

llvm::Expected<std::optional<Refusal>> refusalOf(const Builder::Result &built,
                                                 DiscoveredProgram &found) {
  if (const Refusal *refusal = std::get_if<Refusal>(&built))
    return *refusal;
  const auto &files = std::get<Substitutions>(built);
  CT_TRY(run, found.runner->measure(files, 20 * found.runSeconds + 10s));
  if (run.refusal)
    return run.refusal;
  return found.runner->check(files, 10 * found.runner->checkSeconds() + 10s);
}

/// The recipes for a link that cannot merge need a run only for choices that need verified code.
llvm::Error checkOutput(const ProfiledProgram &program, const CacheUpdater &updater,
                        DiscoveredProgram &found, const Budget &budget) {
  std::vector<Candidate> candidates = {runnableHere(updater.inherited())};
  if (const Candidate fallback = runnableHere(updater.inheritedFallback());
      candidates.front().merged && llvm::any_of(distinctChoices(fallback), needsVerifiedCode))
    candidates.push_back(fallback);
  const Path scratch = found.scratch.path() / "builds";
  CT_CHECK(makePrivateFolder(scratch));
  MergedModules merged(program, scratch);
  Builder builder(program, merged, scratch, Builder::Source);
  CT_TRY(builds, builder.build(candidates, budget.end()));
  if (currentTime() > budget.end())
    return budgetRanOut(found, budget);
  CT_CHECK(found.runner->calibrate(program.baseline.files, budget * shares::firstRun).takeError());
  for (const Builder::Result &built : builds) {
    CT_TRY(refusal, refusalOf(built, found));
    if (refusal)
      return fail("on today's code the cached choices are refused as {}: {}; the cache is "
                  "unchanged, so run `clang-tune tune`",
                  nameOf(refusal->kind), refusal->detail);
  }
  builder.keepMergedObjects(candidates.front());
  return llvm::Error::success();
}

} // namespace

llvm::Expected<UpdateResult> update(const TuneOptions &options) {
  // The work is fixed, so the budget is only a limit.
  const Budget budget{options.budget.value_or(1h)};
  Progress progress(budget.total);
  CT_TRY(state, stateDirectory());
  CT_TRY(found, discoverProgram(options.target, RecordStore(state), budget, progress));
  CT_TRY(program, profileProgram(found, options.target.filter, budget, progress, Purpose::Update));
  CT_TRY(updater, CacheUpdater::open(program));
  CT_CHECK(requireTuning(program, updater));
  keepCachedProfiles(program.code, updater);

  progress.stage("checking the output");
  CT_CHECK(checkOutput(program, updater, found, budget));

  const BuildTimes times = buildTimesOf(program.project);
  const UpdatedTunings updated = updatedTunings(program, updater, budget.end());
  CT_TRY(rebuilt, updater.commit(updated.tunings, updated.changed, /*isNewWinner=*/false));
  if (options.apply && !rebuilt.empty()) {
    progress.stage("rebuilding");
    CT_CHECK(rebuildInPlace(program.project, rebuilt, times));
  }
  UpdateResult result{.needsRebuild = !rebuilt.empty() && !options.apply,
                      .cache = updater.cacheOf(hottestUnit).directory(),
                      .seconds = currentTime() - budget.start};
  for (const UnitId unit : updated.changed)
    result.changed.push_back(program.project.units[unit].source);
  return result;
}

} // namespace ct
