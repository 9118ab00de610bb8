#include "driver/tune/tune.h"

#include "driver/evaluate/prepare.h"
#include "driver/evaluate/slurm_evaluator.h"
#include "driver/executor/slurm.h"
#include "driver/replay/rebuild.h"
#include "driver/results/local_base.h"
#include "driver/results/nest_notes.h"
#include "driver/tune/find_winner.h"
#include "driver/tune/retune.h"
#include "kb/local.h"

#include <ranges>

namespace ct {
namespace {

/// Identifies the workloads and the machines that time them.
std::string settingOf(const TuneOptions &options) {
  return settingOf(options.target.workloads) +
         (options.slurm ? "slurm " + options.slurm->partition + " " + options.slurm->constraint
                        : "");
}

/// Null unless the timed runs go to Slurm.
llvm::Expected<std::unique_ptr<SlurmExecutor>> joinCluster(const TuneOptions &options,
                                                           const Budget &budget) {
  if (!options.slurm)
    return nullptr;
  CT_TRY(slurm, SlurmExecutor::open(*options.slurm, settingOf(options)));
  CT_CHECK(slurm->awaitEarlierJobs(budget.end()));
  CT_CHECK(removeAbandonedScratch(slurm->folder()));
  return std::move(slurm);
}

std::optional<SlurmEvaluator> evaluatorOn(SlurmExecutor *slurm, LocalEvaluator &local,
                                          const TuneOptions &options, const Budget &budget) {
  if (!slurm)
    return std::nullopt;

  return SlurmEvaluator(local, options.target.workloads, options.tasks, *slurm, slurm->folder(),
                        budget.end());
}

Seconds budgetFor(const DiscoveredProgram &found, const TuneOptions &options, Progress &progress) {
  const Seconds total = options.budget.value_or(std::max(usualBudget, budgetThatFits(found)));
  progress.setBudget(total);
  if (!options.budget)
    progress.note(formatText("tuning for up to {:.0f} s{}; --budget sets another limit",
                             total.count(),
                             total > usualBudget ? ", which fits this build and workload" : ""));
  return total;
}

/// Whether a lack of time, and not of gain, left the search without a winner.
bool ranOutOfTime(const SearchRun &run, const SearchOutcome &outcome) {
  const Race &race = run.tried.race;
  return !outcome.verdict.finalist && !outcome.interrupted &&
         currentTime() > run.schedule.endOfSearch() &&
         (race.leader() != baselineBuild || race.size() == 0);
}

SearchInputs consultBase(const KnowledgeBase &base, const ProfiledProgram &program,
                         const CacheUpdater &updater, const TuneOptions &options) {
  return {.code = program.code,
          .earlier = {updater.oldWinner()},
          .advice = consult(base, program.profile.features, options.seed, options.clustering),
          .seed = options.seed,
          .evaluations = options.evaluations,
          .threshold = options.threshold};
}

/// The lines that `explain` gives take the front end once more, and the notes on nests a compile.
/// `--apply` compiles the hot units once more.
Deadline endOfVerdict(const LocalEvaluator &local, const TuneOptions &options,
                      const Budget &budget) {
  const HotCode &code = local.program.code;
  Seconds after{};
  for (const HotUnitId hot : code.units.ids())
    after += (local.program.parsedOf(hot).seconds + secondsToNoteNests(local.program, hot)) /
             std::min(code.units.size(), local.width());
  Candidate everything(code.units.size());
  std::ranges::fill(everything.recipes, Recipe{{entries::profile, "on"}});
  if (options.apply)
    after += 2 * local.buildSeconds(everything);
  return budget.end() - std::min(after, budget * shares::afterVerdict);
}

struct CacheOutcome {
  bool oldWinnerStays = false, needsRebuild = false;
  HotSites sites;
};

llvm::Expected<CacheOutcome> cacheVerdict(const SearchRun &run, const SearchOutcome &outcome,
                                          LocalEvaluator &local, const CacheUpdater &updater,
                                          const TuneOptions &options) {
  const Verdict &verdict = outcome.verdict;
  const Project &project = local.program.project;
  CT_CHECK(local.requireUnchangedInputs());
  bool harms = false;
  if (verdict.accepted)
    local.keepMergedObjects(verdict.finalist->candidate);
  else
    CT_CHECK(oldWinnerHarms(run.tried, updater, run.schedule).moveInto(harms));
  if (harms)
    run.progress.note(
        "the earlier tuning is dropped, since it is wrong or slower on this workload");

  const BuildTimes times = buildTimesOf(project);
  HotSites sites = hotSitesOf(local.program,
                              verdict.accepted ? verdict.finalist->candidate
                                               : Candidate(local.program.code.units.size()),
                              run.budget.end(), /*withPlainNests=*/true);
  CT_TRY(changed, updater.write(verdict, harms, sites));
  const bool needsRebuild = !changed.empty() && (!options.apply || outcome.interrupted);
  if (!changed.empty() && !needsRebuild) {
    run.progress.stage("rebuilding");
    CT_CHECK(rebuildInPlace(project, changed, times));
  }
  if (!outcome.interrupted && !needsRebuild)
    for (const Image &image : project.images)
      CT_CHECK(run.history.markFinished(image.file, options.target.workloads));
  return CacheOutcome{!verdict.accepted && !harms, needsRebuild, std::move(sites)};
}

std::vector<std::pair<std::string, Estimate>> byWorkload(const Verdict &verdict,
                                                         const TuneOptions &options) {
  if (!verdict.finalist)
    return {};
  return {std::from_range,
          std::views::zip(std::views::transform(options.target.workloads, &Workload::name),
                          verdict.finalist->byWorkload)};
}

/// The tuning stands without these.
void keepRecords(const SearchRun &run, const SearchOutcome &outcome, const ProfiledProgram &program,
                 const HotSites &sites, const Cache &cache, const Advice &advice,
                 const TuneOptions &options) {
  const Verdict &verdict = outcome.verdict;
  if (verdict.accepted)
    if (llvm::Error error = addToLocalBase(program, *verdict.finalist, run.tried.race.size()))
      run.progress.note("the local knowledge base was not updated: " +
                        llvm::toString(std::move(error)));
  TuningLog log = logOf(program, cache, run.tried, verdict, advice);
  log.steps = outcome.steps;
  for (const auto &[hot, functions] : sites.entries())
    log.sites[cache.nameOf(program.unitOf(hot).source)] = functions;
  for (const auto &[name, estimate] : byWorkload(verdict, options))
    log.figures.push_back(figureOf("Workload " + name, estimate));
  if (llvm::Error error = writeTuningLog(cache, log))
    run.progress.note("`report` will lack this tuning: " + llvm::toString(std::move(error)));
}

TuneResult resultOf(const SearchRun &run, const SearchOutcome &outcome, const CacheOutcome &cached,
                    const LocalEvaluator &local, const CacheUpdater &updater, const Advice &advice,
                    const TuneOptions &options) {
  const Verdict &verdict = outcome.verdict;
  const std::vector<std::string> masks = local.runner().masks();
  for (const std::string &mask : masks)
    run.progress.note("not compared, since it varies by itself: " + mask);
  return {.accepted = verdict.accepted,
          .estimate = verdict.finalist.transform(
              [](const ConfirmedCandidate &finalist) { return finalist.estimate; }),
          .byWorkload = byWorkload(verdict, options),
          .interrupted = outcome.interrupted,
          .evaluations = std::min(run.tried.race.size(), options.evaluations),
          .runs = run.tried.evaluator.timedRuns(),
          .refusals = countRefusals(run.tried, run.progress),
          .units = unitResults(local.program, updater, verdict, cached.oldWinnerStays),
          .similarPrograms = advice.cluster,
          .masks = masks,
          .usedHardwareCounters = local.program.profile.usedHardware,
          .needsRebuild = cached.needsRebuild,
          .cache = updater.cacheOf(hottestUnit).directory(),
          .seconds = currentTime() - run.budget.start};
}

} // namespace

llvm::Expected<TuneResult> tune(const TuneOptions &options) {
  // Until the workload has run, a budget that is ours to choose only limits that run.
  Budget budget{options.budget.value_or(3 * usualBudget)};
  Progress progress(budget.total);
  CT_TRY(state, stateDirectory());
  CT_TRY(base, readAllBases());
  CT_TRY(history, History::open(state));
  CT_TRY(slurm, joinCluster(options, budget));

  // Recorded build -> -O0 profile -> hot units.
  CT_TRY(found, discoverProgram(options.target, RecordStore(state), budget, progress));
  budget.total = budgetFor(found, options, progress);
  CT_TRY(local, prepareProgram(std::move(found), options.target.filter, budget, progress));
  const ProfiledProgram &program = local->program;
  CT_TRY(updater, CacheUpdater::open(program));

  // Cluster -> L sequences + L reordered.
  SearchInputs inputs = consultBase(base, program, updater, options);
  const std::string context = History::contextOf(program, settingOf(options));
  CT_CHECK(history.recall(context, inputs));

  // Race and refine -> reduce -> confirm.
  std::optional<SlurmEvaluator> remote = evaluatorOn(slurm.get(), *local, options, budget);
  CandidateSet tried(remote ? static_cast<Evaluator &>(*remote) : *local,
                     program.code.units.size());
  const Schedule schedule(tried, budget, endOfVerdict(*local, options, budget));
  const SearchRun run{tried, schedule, budget, history, context, progress};
  CT_TRY(outcome, findWinner(run, options.strategy, inputs, updater));
  if (!remote && ranOutOfTime(run, outcome))
    return budgetRanOut(local->discovered(), budget);

  // Cache.
  CT_TRY(cached, cacheVerdict(run, outcome, *local, updater, options));
  keepRecords(run, outcome, program, cached.sites, updater.cacheOf(hottestUnit), inputs.advice,
              options);
  return resultOf(run, outcome, cached, *local, updater, inputs.advice, options);
}

llvm::Expected<bool> isFresh(const TuneOptions &options) {
  CT_TRY(state, stateDirectory());
  Project project;
  CT_TRY(isOurs, project.addImage(options.target.program, RecordStore(state)));
  if (!isOurs)
    return false;
  std::set<Outcome> outcomes = {Outcome::Plain, project.images.front().record.merging};
  outcomes.insert_range(std::views::transform(project.units, &Unit::outcome));
  if (outcomes == std::set{Outcome::Plain, Outcome::Tuned})
    return true;
  CT_TRY(history, History::open(state));
  return history.isFinished(options.target.program, options.target.workloads);
}

} // namespace ct
