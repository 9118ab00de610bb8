#include "driver/tune/find_winner.h"

#include "driver/search/reduce.h"
#include "driver/search/search.h"
#include "driver/tune/retune.h"
#include "support/interrupt.h"

#include <cmath>

namespace ct {
namespace {

llvm::Expected<Verdict> searchAndJudge(const SearchRun &run, llvm::StringRef strategy,
                                       const SearchInputs &inputs, const CacheUpdater &updater,
                                       llvm::function_ref<llvm::Error()> afterRound) {
  run.progress.stage("searching");
  const bool isAuto = strategy == "auto";
  CT_CHECK(run.tried.enterIncumbent(updater.oldWinner(), run.schedule.endOfSearch()));
  // The other strategies are yardsticks, and get all of their evaluations.
  const size_t evaluations =
      isAuto ? inputs.evaluations : llvm::SaturatingAdd(inputs.evaluations, run.tried.race.size());
  bool kept = false;
  if (isAuto)
    CT_CHECK(oldWinnerStillFits(run.tried, updater).moveInto(kept));
  if (kept)
    run.progress.note(
        "the old winner gains as much as before the edit; tune again to search further");
  else
    CT_CHECK(
        search(run.tried, *makeStrategy(strategy, inputs), run.schedule, evaluations, afterRound));
  if (isAuto && !kept) {
    run.progress.stage("reducing the winner");
    CT_CHECK(reduce(run.tried, run.schedule.endOfReduction(), inputs.evaluations));
  }
  run.progress.stage("confirming");
  return judge(run.tried, run.schedule, inputs.seed, evaluations);
}

} // namespace

llvm::Expected<SearchOutcome> findWinner(const SearchRun &run, llvm::StringRef strategy,
                                         const SearchInputs &inputs, const CacheUpdater &updater) {
  const Race &race = run.tried.race;
  SearchOutcome outcome{.steps = {{"", 0, 1}}};
  Checkpoint checkpoint(run.tried, run.schedule);
  const auto afterRound = [&]() -> llvm::Error {
    const double best = std::exp(race.gain(race.leader()));
    run.progress.best(race.size(), best);
    outcome.steps.push_back({"", (currentTime() - run.budget.start).count(), best});
    CT_CHECK(run.history.remember(run.context, run.tried));
    if (race.size() >= inputs.evaluations)
      return llvm::Error::success();
    CT_TRY(isNew, checkpoint.takeIfDue());
    if (isNew)
      run.progress.note(formatText("{:.2f}x is confirmed so far, and Ctrl-C would keep it",
                                   checkpoint.verdict.finalist->estimate.speedup));
    return llvm::Error::success();
  };
  llvm::Error error =
      searchAndJudge(run, strategy, inputs, updater, afterRound).moveInto(outcome.verdict);
  if (error && !(interrupted() && checkpoint.verdict.accepted))
    return error;
  if (llvm::errorToBool(std::move(error)))
    outcome.verdict = checkpoint.verdict;
  outcome.interrupted = interrupted();
  CT_CHECK(run.history.remember(run.context, run.tried));
  return outcome;
}

} // namespace ct
