#include "driver/tune/tune.h"

#include "driver/executor/slurm.h"
#include "driver/replay/rebuild.h"
#include "driver/search/reduce.h"
#include "driver/search/search.h"
#include "driver/support/installation.h"
#include "driver/support/interrupt.h"
#include "driver/tune/account.h"
#include "driver/tune/cluster_arena.h"
#include "driver/tune/memory.h"
#include "driver/tune/retune.h"
#include "kb/local.h"

#include <llvm/Config/llvm-config.h>

#include <cmath>

namespace ct {
namespace {

/// Running too slowly or failing to build does not make a cached recipe harmful.
bool givesWrongResults(const Contest &contest, const Plan &plan) {
  const std::optional<Refusal> refusal = contest.refusalOf(plan);
  return refusal && (refusal->kind == Refusal::WrongOutput || refusal->kind == Refusal::Crashed ||
                     refusal->kind == Refusal::CheckFailed);
}

/// A cached recipe may have been made for another workload.
llvm::Expected<bool> slowsThisWorkload(Contest &contest, const Plan &plan,
                                       const Schedule &schedule) {
  constexpr int pairs = 12;
  const std::optional<BuildId> build = contest.buildOf(plan);
  if (!build || !contest.race.has(*build))
    return false;
  const std::optional<Refusal> refusal = contest.refusalOf(plan);
  if (!refusal && contest.race.gain(*build) > -0.01)
    return false;
  // It may have been released.
  CT_CHECK(contest.arena.build({plan}, schedule.end()).takeError());
  std::mt19937_64 random;
  CT_TRY(result,
         confirm(contest.arena, *build, pairs, schedule.end(), schedule.runLimit(), random));
  return result.refusal || isSurelySlower(result.estimate);
}

/// Says why, once for each kind, since a pattern for --ignore may be all that is missing.
void countRefusals(const Contest &contest, TuneResult &result, Progress &progress) {
  for (const auto &[plan, built] : contest.results())
    if (const std::optional<Refusal> refusal = contest.refusalOf(plan))
      if (result.refusals[nameOf(refusal->kind).str()]++ == 0 &&
          refusal->kind != Refusal::TooSlow && !refusal->detail.ends_with("time limit"))
        progress.note("a candidate was refused as " + nameOf(refusal->kind) + ": " +
                      refusal->detail);
}

std::vector<UnitResult> unitResults(const Subject &subject, const Store &store,
                                    const Verdict &verdict, bool oldWinnerStays) {
  std::vector<UnitResult> units;
  for (const auto &[index, hot] : llvm::enumerate(subject.code.units)) {
    UnitResult &unit = units.emplace_back(subject.project.units[hot.unit].source, hot.share);
    unit.keptEarlier = oldWinnerStays && store.isInForce(index);
    if (!verdict.accepted)
      continue;
    unit.recipe = verdict.finalist->plan.recipes[index];
    for (const MergeGroup &group : subject.groups)
      unit.merged |= verdict.finalist->plan.merged && llvm::is_contained(group.members, index);
    if (verdict.alone.contains(index))
      unit.alone = verdict.alone.at(index);
  }
  return units;
}

/// A program is named by its file and by a hash of where that lies, which tells nothing to those
/// who get an export.
llvm::Error addToLocalBase(const Subject &subject, const ConfirmedPlan &winner,
                           size_t evaluations) {
  const Recipe recipe = generalise(winner.plan, subject.code);
  if (recipe.empty())
    return llvm::Error::success();
  const Path &image = subject.project.images.front().file;
  const TrainedProgram program{
      llvm::json::fixUTF8(image.filename().string()) + "-" + hashText(image.string()).substr(0, 6),
      subject.profile.features,
      {{recipe, winner.estimate.speedup, winner.estimate.low, winner.estimate.high}},
      static_cast<int64_t>(evaluations),
      subject.cpu,
      LLVM_VERSION_STRING,
      "clang-tune tune"};
  CT_TRY(path, localBasePath());
  return mergeIntoFile(path, {program}).takeError();
}

llvm::Expected<Verdict> findWinner(const TuneOptions &options, const Briefing &briefing,
                                   const Store &store, Contest &contest, const Schedule &schedule,
                                   Progress &progress,
                                   llvm::function_ref<llvm::Error()> afterRound) {
  progress.stage("searching");
  const bool isAuto = options.strategy == "auto";
  bool kept = false;
  if (isAuto)
    CT_CHECK(oldWinnerStillFits(contest, store, schedule.endOfSearch()).moveInto(kept));
  if (kept)
    progress.note("the old winner gains as much as before the edit; tune again to search further");
  else
    CT_CHECK(search(contest, *makeStrategy(options.strategy, briefing), schedule,
                    options.evaluations, afterRound));
  if (isAuto && !kept) {
    progress.stage("reducing the winner");
    CT_CHECK(reduce(contest, schedule.endOfReduction(), options.evaluations));
  }
  progress.stage("confirming");
  return judge(contest, schedule, options.seed);
}

/// The lines that `explain` gives take the front end once more.
double secondsToParse(const Session &session) {
  double seconds = 0;
  for (const HotUnit &hot : session.subject.code.units)
    seconds += session.subject.profile.parsed[hot.unit].seconds;
  return seconds / std::min(session.subject.code.units.size(), session.machine->width());
}

/// `--apply` compiles the hot units once more, and merges them.
double secondsToApply(const Session &session) {
  Plan everything(session.subject.code.units.size());
  for (Recipe &recipe : everything.recipes)
    recipe = {{entries::profile, "on"}};
  return (session.subject.code.canMerge ? 3 : 2) * session.machine->buildSeconds(everything);
}

} // namespace

llvm::Expected<TuneResult> tune(const TuneOptions &options) {
  const double start = monotonicSeconds(), deadline = start + options.budgetSeconds;
  Progress progress(options.budgetSeconds);
  CT_TRY(state, stateDirectory());
  CT_TRY(base, readAllBases());
  CT_TRY(history, History::open(state));
  std::unique_ptr<SlurmExecutor> slurm;
  if (options.slurm) {
    CT_CHECK(SlurmExecutor::open(*options.slurm, identityOf(options)).moveInto(slurm));
    CT_CHECK(slurm->awaitEarlierJobs(deadline));
    CT_CHECK(recoverAfterKill(slurm->folder()));
  }

  // Recorded build -> -O0 profile -> hot units.
  CT_TRY(session, Session::open(options, RecordStore(state), deadline, progress));
  const Subject &subject = session->subject;
  std::optional<ClusterArena> cluster;
  if (slurm)
    cluster.emplace(*session, options, *slurm, slurm->folder(), deadline);
  if (slurm && session->runner->writesFiles())
    progress.note("the workload writes files, so its tasks run one at a time");
  Contest contest(cluster ? static_cast<Arena &>(*cluster) : *session->machine,
                  session->calibration, subject.code.units.size());
  CT_TRY(store, Store::open(subject));

  // Cluster -> L sequences + L reordered.
  Briefing briefing{.code = subject.code,
                    .earlier = {store.oldWinner()},
                    .advice =
                        consult(base, subject.profile.features, options.seed, options.clustering),
                    .seed = options.seed,
                    .evaluations = options.evaluations,
                    .threshold = options.threshold};
  Memory memory(history, subject, options);
  CT_CHECK(memory.recall(briefing));
  TuneResult result{.similarPrograms = briefing.advice.cluster,
                    .usedHardwareCounters = subject.profile.usedHardware,
                    .cache = store.cacheOf(0).directory()};

  // Measure and refine -> reduce -> confirm.
  const double reserved = secondsToParse(*session) + (options.apply ? secondsToApply(*session) : 0);
  const Schedule schedule(contest, options.budgetSeconds,
                          deadline - std::min(reserved, 0.2 * options.budgetSeconds));
  Checkpoint checkpoint(contest, schedule);
  Account account{.steps = {{"", 0, 1}}};
  const auto afterRound = [&]() -> llvm::Error {
    const double best = std::exp(contest.race.gain(contest.race.leader()));
    progress.best(contest.race.size(), best);
    account.steps.push_back({"", monotonicSeconds() - start, best});
    CT_CHECK(memory.remember(contest));
    CT_TRY(isNew, checkpoint.takeIfDue());
    if (isNew)
      progress.note(llvm::formatv("{0:f2}x is confirmed so far, and Ctrl-C would keep it",
                                  checkpoint.verdict.finalist->estimate.speedup));
    return llvm::Error::success();
  };
  Verdict verdict;
  llvm::Error error = findWinner(options, briefing, store, contest, schedule, progress, afterRound)
                          .moveInto(verdict);
  if (error && !(interrupted() && checkpoint.verdict.accepted))
    return error;
  if (llvm::errorToBool(std::move(error)))
    verdict = checkpoint.verdict;
  result.interrupted = interrupted();
  CT_CHECK(session->machine->requireUnchangedInputs());
  CT_CHECK(memory.remember(contest));

  // Cache.
  const BuildTimes times = buildTimesOf(subject.project);
  bool oldWinnerHarms = givesWrongResults(contest, store.oldWinner());
  if (!verdict.accepted && !oldWinnerHarms)
    CT_CHECK(slowsThisWorkload(contest, store.oldWinner(), schedule).moveInto(oldWinnerHarms));
  if (!verdict.accepted && oldWinnerHarms)
    progress.note("the earlier tuning is dropped, since it is wrong or slower on this workload");
  const bool apply = options.apply && !result.interrupted;
  CT_TRY(changed, store.write(verdict, oldWinnerHarms, deadline));
  if (apply && !changed.empty()) {
    progress.stage("rebuilding");
    CT_CHECK(rebuildInPlace(subject.project, changed, times));
  }
  for (const Image &image : subject.project.images)
    if (const auto key = llvm::expectedToOptional(finishedKey(image.file, options.workloads));
        key && !result.interrupted && (apply || changed.empty()))
      CT_CHECK(history.markFinished(*key));

  if (verdict.accepted)
    if (llvm::Error failure = addToLocalBase(subject, *verdict.finalist, contest.race.size()))
      progress.note("the local knowledge base was not updated: " +
                    llvm::toString(std::move(failure)));

  result.accepted = verdict.accepted;
  if (verdict.finalist) {
    result.estimate = verdict.finalist->estimate;
    for (const auto &[workload, estimate] :
         llvm::zip(options.workloads, verdict.finalist->byWorkload))
      result.byWorkload.emplace_back(workload.name, estimate);
  }
  account.describe(subject, store.cacheOf(0), contest, verdict, briefing.advice);
  for (const auto &[name, estimate] : result.byWorkload)
    account.figures.push_back(figureOf("Workload " + name, estimate));
  if (llvm::Error failure = writeAccount(store.cacheOf(0), account))
    progress.note("`report` will lack this tuning: " + llvm::toString(std::move(failure)));
  result.runs = session->machine->timedRuns() + (cluster ? cluster->timedRuns() : 0);
  result.evaluations = contest.race.size();
  result.units = unitResults(subject, store, verdict, !verdict.accepted && !oldWinnerHarms);
  result.masks = session->runner->masks();
  result.needsRebuild = !apply && !changed.empty();
  for (const std::string &mask : result.masks)
    progress.note("not compared, since it varies by itself: " + mask);
  countRefusals(contest, result, progress);
  result.seconds = monotonicSeconds() - start;
  return result;
}

llvm::Expected<bool> isFresh(const TuneOptions &options) {
  CT_TRY(state, stateDirectory());
  Project project;
  CT_TRY(isOurs, project.addImage(options.program, RecordStore(state)));
  if (!isOurs)
    return false;
  std::set<Outcome> outcomes = {Outcome::Plain, project.images.front().record.merging};
  for (const Unit &unit : project.units)
    outcomes.insert(unit.outcome);
  if (outcomes == std::set{Outcome::Plain, Outcome::Tuned})
    return true;
  CT_TRY(history, History::open(state));
  CT_TRY(key, finishedKey(options.program, options.workloads));
  return history.isFinished(key);
}

} // namespace ct
