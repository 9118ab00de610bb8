#include "driver/search/search.h"

#include "driver/measure/confirm.h"

#include <set>

namespace ct {
namespace {

std::vector<Plan> nextRound(const Contest &contest, Strategy &strategy, size_t size,
                            double progress) {
  std::vector<Plan> plans;
  for (int repeats = 0; plans.size() < size && repeats < 200;) {
    const std::optional<Plan> proposed = strategy.propose(contest, progress);
    if (!proposed)
      break;
    Plan plan = normalised(*proposed);
    if (contest.hasTried(plan) || llvm::is_contained(plans, plan))
      ++repeats;
    else
      plans.push_back(std::move(plan));
  }
  return plans;
}

/// A leader that fails the check or slows a workload must go before later plans inherit its fault.
llvm::Error checkLeader(Contest &contest, const Schedule &schedule, std::set<BuildId> &checked) {
  constexpr int pairs = 6;
  while (checked.insert(contest.race.leader()).second) {
    const BuildId leader = contest.race.leader();
    std::optional<Refusal> refusal;
    if (schedule.affordsEarlyChecks())
      CT_CHECK(contest.arena.check(leader, schedule.end()).moveInto(refusal));
    if (!refusal && contest.hasSeveralWorkloads) {
      std::mt19937_64 random(leader);
      CT_TRY(result, confirm(contest.arena, leader, pairs, schedule.endOfSearch(),
                             schedule.runLimit(), random));
      refusal = result.refusal;
    }
    if (refusal)
      contest.race.disqualify(leader, *refusal);
  }
  return llvm::Error::success();
}

/// Bounds the disk space that builds take.
void dropStragglers(Contest &contest) {
  constexpr size_t kept = 64;
  const std::vector<BuildId> ranking = contest.race.ranking();
  for (const BuildId build : llvm::drop_begin(ranking, std::min(kept, ranking.size())))
    if (!contest.race.hasLed(build))
      contest.race.disqualify(build, {Refusal::TooSlow, "others were faster"});
  for (const auto &[plan, result] : contest.results())
    if (const auto build = contest.buildOf(plan); build && contest.race.refusal(*build))
      contest.arena.release(*build);
}

} // namespace

llvm::Error search(Contest &contest, Strategy &strategy, const Schedule &schedule,
                   size_t evaluations, llvm::function_ref<llvm::Error()> afterRound) {
  Arena &arena = contest.arena;
  Race &race = contest.race;
  std::set<BuildId> checked = {baselineBuild};
  const auto settle = [&](double deadline, double optimism) -> llvm::Error {
    if (schedule.affordsAudits())
      CT_CHECK(race.audit(schedule.endOfSearch()));
    CT_CHECK(race.settle(std::min(deadline, schedule.endOfSearch()), optimism));
    CT_CHECK(checkLeader(contest, schedule, checked));
    return afterRound();
  };

  const double start = arena.now();
  while (race.size() < evaluations) {
    CT_CHECK(strategy.prepare(contest, (arena.now() - start) / (schedule.endOfSearch() - start),
                              schedule.endOfSearch()));
    const double roundStart = arena.now(), span = schedule.endOfSearch() - start;
    const double runSeconds = race.runSeconds(race.leader());
    const double planSeconds = arena.buildSeconds(contest.planOf(race.leader()));
    // The last stretch has no new plans, so that close contenders can be told apart.
    const double left = schedule.endOfSearch() - roundStart - std::min(0.1 * span, 80 * runSeconds);
    if (left < (race.size() ? planSeconds + arena.waitSeconds() : 0))
      break;
    // Small rounds feed back sooner; large ones leave the compilers less idle.
    const size_t waves = planSeconds < span / 100 ? 3 : planSeconds < span / 40 ? 2 : 1;
    const std::vector<Plan> plans =
        nextRound(contest, strategy, std::min(waves * arena.width(), evaluations - race.size()),
                  (roundStart - start) / span);
    if (plans.empty())
      break;
    CT_CHECK(contest.enter(plans, schedule.endOfSearch()));
    const double spent = arena.now() - roundStart;
    CT_CHECK(settle(arena.now() + std::max(0.6 * spent, 4 * runSeconds), 0.3));
    dropStragglers(contest);
  }
  // Time that is left goes to the near misses, and then to those who may have had a stalled run.
  for (const double optimism : {1.5, 2.5, 3.5})
    for (bool unsettled = true; unsettled && arena.now() < schedule.endOfSearch();) {
      // In slices, since a new leader moves the end.
      const double slice = arena.now() + 20 * race.runSeconds(race.leader());
      const BuildId before = race.leader();
      CT_CHECK(settle(slice, optimism));
      unsettled = arena.now() >= slice || race.leader() != before;
    }
  race.promote(race.favourite());
  return llvm::Error::success();
}

} // namespace ct
