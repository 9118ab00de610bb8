#include "driver/search/search.h"

#include "driver/measure/confirm.h"

#include <set>

namespace ct {
namespace {

std::vector<Candidate> nextRound(const CandidateSet &tried, Strategy &strategy, size_t size,
                                 double progress) {
  std::vector<Candidate> candidates;
  for (int repeats = 0; candidates.size() < size && repeats < 200;) {
    const std::optional<Candidate> proposed = strategy.propose(tried, progress);
    if (!proposed)
      break;
    Candidate candidate = normalised(*proposed);
    if (tried.hasTried(candidate) || llvm::is_contained(candidates, candidate))
      ++repeats;
    else
      candidates.push_back(std::move(candidate));
  }
  return candidates;
}

/// A leader that fails the check or slows a workload must go before later candidates inherit its
/// fault.
llvm::Error checkLeader(CandidateSet &tried, const Schedule &schedule, std::set<BuildId> &checked) {
  constexpr int pairs = 6;
  while (checked.insert(tried.race.leader()).second) {
    const BuildId leader = tried.race.leader();
    std::optional<Refusal> refusal;
    if (schedule.affordsEarlyChecks())
      CT_CHECK(tried.evaluator.check(leader, schedule.end()).moveInto(refusal));
    if (!refusal && tried.hasSeveralWorkloads) {
      std::mt19937_64 random(leader);
      CT_TRY(result, confirm(tried.evaluator, leader, pairs, schedule.endOfSearch(),
                             schedule.runLimit(), random));
      refusal = result.refusal;
    }
    if (refusal)
      tried.race.disqualify(leader, *refusal);
  }
  return llvm::Error::success();
}

/// Bounds the disk space that builds take.
void dropStragglers(CandidateSet &tried) {
  constexpr size_t kept = 64;
  const std::vector<BuildId> ranking = tried.race.ranking();
  for (const BuildId build : llvm::drop_begin(ranking, std::min(kept, ranking.size())))
    if (!tried.race.hasLed(build))
      tried.race.disqualify(build, {Refusal::TooSlow, "others were faster"});
  for (const auto &[candidate, result] : tried.results())
    if (const auto build = tried.buildOf(candidate); build && tried.race.refusal(*build))
      tried.evaluator.release(*build);
}

} // namespace

llvm::Error search(CandidateSet &tried, Strategy &strategy, const Schedule &schedule,
                   size_t evaluations, llvm::function_ref<llvm::Error()> afterRound) {
  Evaluator &evaluator = tried.evaluator;
  Race &race = tried.race;
  std::set<BuildId> checked = {baselineBuild};
  const auto settle = [&](Deadline deadline, double optimism) -> llvm::Error {
    if (schedule.affordsAudits())
      CT_CHECK(race.audit(schedule.endOfSearch()));
    CT_CHECK(race.settle(std::min(deadline, schedule.endOfSearch()), optimism));
    CT_CHECK(checkLeader(tried, schedule, checked));
    return afterRound();
  };

  const Instant start = evaluator.now();
  for (bool isFirst = true; race.size() < evaluations;) {
    CT_CHECK(strategy.prepare(tried, (evaluator.now() - start) / (schedule.endOfSearch() - start),
                              schedule.endOfSearch()));
    const Instant roundStart = evaluator.now();
    const Seconds span = schedule.endOfSearch() - start;
    const Seconds runSeconds = race.runSeconds(race.leader());
    const Seconds buildTime = evaluator.buildSeconds(tried.candidateOf(race.leader()));
    const bool isEarly = tried.results().size() < strategy.likelyCount();
    const Deadline deadline = race.size() == 0 ? schedule.endOfFirstCandidate()
                              : isEarly        ? schedule.endOfLikelyCandidates()
                                               : schedule.endOfSearch();
    // The last stretch has no new candidates, so that close contenders can be told apart.
    const Seconds left =
        deadline - roundStart - (isEarly ? 0s : std::min(0.1 * span, 80 * runSeconds));
    if (race.size() ? left < buildTime + evaluator.waitSeconds() : roundStart > deadline)
      break;
    // Small rounds feed back sooner; large ones leave the compilers less idle.
    const size_t waves = buildTime < span / 100 ? 3 : buildTime < span / 40 ? 2 : 1;
    // The first is the likeliest to gain, and a short budget must not go to the ones beside it.
    const size_t size = std::exchange(isFirst, false) && waves < 3 ? 1 : waves * evaluator.width();
    const std::vector<Candidate> candidates = nextRound(
        tried, strategy, std::min(size, evaluations - race.size()), (roundStart - start) / span);
    if (candidates.empty())
      break;
    CT_CHECK(tried.enter(candidates, deadline));
    for (const Candidate &candidate : candidates)
      if (const std::optional<BuildId> build = tried.buildOf(candidate);
          build && strategy.isLikelyToGain(candidate))
        race.favour(*build);
    const Seconds spent = evaluator.now() - roundStart;
    CT_CHECK(settle(evaluator.now() + std::max(0.6 * spent, 4 * runSeconds), 0.3));
    dropStragglers(tried);
  }
  // Time that is left goes to the near misses, and then to those who may have had a stalled run.
  for (const double optimism : {1.5, 2.5, 3.5})
    for (bool unsettled = true; unsettled && evaluator.now() < schedule.endOfSearch();) {
      // In slices, since a new leader moves the end.
      const Deadline slice = evaluator.now() + 20 * race.runSeconds(race.leader());
      const BuildId before = race.leader();
      CT_CHECK(settle(slice, optimism));
      unsettled = evaluator.now() >= slice || race.leader() != before;
    }
  race.promote(race.finalist());
  return llvm::Error::success();
}

} // namespace ct
