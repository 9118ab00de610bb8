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

#include <cmath>

namespace ct {
namespace {

/// One tuning. Each stage leaves what it made in the members, for those after it.
class Tuner {
public:
  Tuner(const TuneOptions &options, History history)
      : options(options), history(std::move(history)), progress(options.budgetSeconds) {}

  llvm::Expected<TuneResult> run(const KnowledgeBase &base, const RecordStore &records) {
    CT_CHECK(joinCluster());
    // Recorded build -> -O0 profile -> hot units.
    CT_CHECK(Session::open(options, records, deadline, progress).moveInto(session));
    const Subject &subject = session->subject;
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

    // Measure and refine -> reduce -> confirm.
    Contest contest(chooseArena(), session->calibration, subject.code.units.size());
    const Schedule schedule(contest, options.budgetSeconds, deadline - secondsAfterVerdict());
    CT_CHECK(reachVerdict(briefing, store, contest, schedule, memory));

    // Cache.
    CT_CHECK(cache(store, contest, schedule));
    keepRecords(store, contest, briefing.advice);
    return resultOf(store, contest, briefing.advice);
  }

private:
  llvm::Error joinCluster() {
    if (!options.slurm)
      return llvm::Error::success();
    CT_CHECK(SlurmExecutor::open(*options.slurm, identityOf(options)).moveInto(slurm));
    CT_CHECK(slurm->awaitEarlierJobs(deadline));
    return recoverAfterKill(slurm->folder());
  }

  Arena &chooseArena() {
    if (!slurm)
      return *session->machine;
    if (session->runner->writesFiles())
      progress.note("the workload writes files, so its tasks run one at a time");
    return cluster.emplace(*session, options, *slurm, slurm->folder(), deadline);
  }

  /// The lines that `explain` gives take the front end once more. `--apply` compiles the hot units
  /// once more.
  double secondsAfterVerdict() const {
    const HotCode &code = session->subject.code;
    double seconds = 0;
    for (const HotUnit &hot : code.units)
      seconds += session->subject.profile.parsed[hot.unit].seconds /
                 std::min(code.units.size(), session->machine->width());
    Plan everything(code.units.size());
    std::ranges::fill(everything.recipes, Recipe{{entries::profile, "on"}});
    if (options.apply)
      seconds += 2 * session->machine->buildSeconds(everything);
    return std::min(seconds, 0.2 * options.budgetSeconds);
  }

  llvm::Expected<Verdict> findWinner(const Briefing &briefing, const Store &store, Contest &contest,
                                     const Schedule &schedule,
                                     llvm::function_ref<llvm::Error()> afterRound) {
    progress.stage("searching");
    const bool isAuto = options.strategy == "auto";
    bool kept = false;
    if (isAuto)
      CT_CHECK(oldWinnerStillFits(contest, store, schedule.endOfSearch()).moveInto(kept));
    if (kept)
      progress.note(
          "the old winner gains as much as before the edit; tune again to search further");
    else
      CT_CHECK(search(contest, *makeStrategy(options.strategy, briefing), schedule,
                      options.evaluations, afterRound));
    if (isAuto && !kept) {
      progress.stage("reducing the winner");
      CT_CHECK(reduce(contest, schedule.endOfReduction(), options.evaluations));
    }
    progress.stage("confirming");
    return judge(contest, schedule, options.seed, options.evaluations);
  }

  /// After an interrupt, the verdict is the last checkpoint's.
  llvm::Error reachVerdict(const Briefing &briefing, const Store &store, Contest &contest,
                           const Schedule &schedule, Memory &memory) {
    Checkpoint checkpoint(contest, schedule);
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
    llvm::Error error =
        findWinner(briefing, store, contest, schedule, afterRound).moveInto(verdict);
    if (error && !(interrupted() && checkpoint.verdict.accepted))
      return error;
    if (llvm::errorToBool(std::move(error)))
      verdict = checkpoint.verdict;
    wasInterrupted = interrupted();
    CT_CHECK(session->machine->requireUnchangedInputs());
    return memory.remember(contest);
  }

  llvm::Error cache(const Store &store, Contest &contest, const Schedule &schedule) {
    const Project &project = session->subject.project;
    if (!verdict.accepted)
      CT_CHECK(oldWinnerHarms(contest, store, schedule).moveInto(dropsOldWinner));
    if (dropsOldWinner)
      progress.note("the earlier tuning is dropped, since it is wrong or slower on this workload");
    if (verdict.accepted)
      session->machine->keepMergedObjects(verdict.finalist->plan);
    const BuildTimes times = buildTimesOf(project);
    CT_TRY(changed, store.write(verdict, dropsOldWinner, deadline));
    needsRebuild = !changed.empty() && (!options.apply || wasInterrupted);
    if (!changed.empty() && !needsRebuild) {
      progress.stage("rebuilding");
      CT_CHECK(rebuildInPlace(project, changed, times));
    }
    for (const Image &image : project.images)
      if (const auto key = llvm::expectedToOptional(finishedKey(image.file, options.workloads));
          key && !wasInterrupted && !needsRebuild)
        CT_CHECK(history.markFinished(*key));
    return llvm::Error::success();
  }

  std::vector<std::pair<std::string, Estimate>> byWorkload() const {
    std::vector<std::pair<std::string, Estimate>> estimates;
    if (verdict.finalist)
      for (const auto &[workload, estimate] :
           llvm::zip(options.workloads, verdict.finalist->byWorkload))
        estimates.emplace_back(workload.name, estimate);
    return estimates;
  }

  /// The tuning stands without these.
  void keepRecords(const Store &store, const Contest &contest, const Advice &advice) {
    if (verdict.accepted)
      if (llvm::Error error =
              addToLocalBase(session->subject, *verdict.finalist, contest.race.size()))
        progress.note("the local knowledge base was not updated: " +
                      llvm::toString(std::move(error)));
    account.describe(session->subject, store.cacheOf(0), contest, verdict, advice);
    for (const auto &[name, estimate] : byWorkload())
      account.figures.push_back(figureOf("Workload " + name, estimate));
    if (llvm::Error error = writeAccount(store.cacheOf(0), account))
      progress.note("`report` will lack this tuning: " + llvm::toString(std::move(error)));
  }

  TuneResult resultOf(const Store &store, const Contest &contest, const Advice &advice) {
    const std::vector<std::string> masks = session->runner->masks();
    for (const std::string &mask : masks)
      progress.note("not compared, since it varies by itself: " + mask);
    return {.accepted = verdict.accepted,
            .estimate = verdict.finalist ? std::optional(verdict.finalist->estimate) : std::nullopt,
            .byWorkload = byWorkload(),
            .interrupted = wasInterrupted,
            .evaluations = contest.race.size(),
            .runs = session->machine->timedRuns() + (cluster ? cluster->timedRuns() : 0),
            .refusals = countRefusals(contest, progress),
            .units =
                unitResults(session->subject, store, verdict, !verdict.accepted && !dropsOldWinner),
            .similarPrograms = advice.cluster,
            .masks = masks,
            .usedHardwareCounters = session->subject.profile.usedHardware,
            .needsRebuild = needsRebuild,
            .cache = store.cacheOf(0).directory(),
            .seconds = monotonicSeconds() - start};
  }

  const TuneOptions &options;
  const double start = monotonicSeconds(), deadline = start + options.budgetSeconds;
  History history;
  Progress progress;
  std::unique_ptr<SlurmExecutor> slurm;
  std::unique_ptr<Session> session;
  std::optional<ClusterArena> cluster;
  Account account{.steps = {{"", 0, 1}}};
  Verdict verdict;
  bool wasInterrupted = false, dropsOldWinner = false, needsRebuild = false;
};

} // namespace

llvm::Expected<TuneResult> tune(const TuneOptions &options) {
  CT_TRY(state, stateDirectory());
  CT_TRY(base, readAllBases());
  CT_TRY(history, History::open(state));
  return Tuner(options, history).run(base, RecordStore(state));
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
