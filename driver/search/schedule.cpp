#include "driver/search/schedule.h"

#include "driver/measure/confirm.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {

double Schedule::end() const {
  // What is left is for writing the cache and removing the scratch files.
  return deadline - std::min(0.02 * budget, 1.0);
}

double Schedule::pairSeconds(BuildId build) const {
  return contest.race.runSeconds(baselineBuild) + contest.race.runSeconds(build);
}

int Schedule::confirmationPairs(BuildId build) const {
  const int affordable = static_cast<int>(0.13 * budget / pairSeconds(build));
  return std::min(pairsToConfirm(contest.race.gain(build), contest.race.noise()),
                  std::max(affordable, minConfirmationPairs + 1));
}

bool Schedule::affordsRebuild(const Plan &plan) const {
  return uses(plan, entries::clone) || contest.arena.isProvisional(plan) ||
         contest.arena.buildSeconds(plan) < 0.04 * budget;
}

bool Schedule::affordsEarlyChecks() const {
  return contest.arena.checkSeconds() < 0.02 * budget;
}

bool Schedule::affordsAudits() const {
  return contest.race.runSeconds(baselineBuild) < 0.005 * budget;
}

double Schedule::runLimit() const {
  return 10 * contest.race.runSeconds(baselineBuild) + 5;
}

double Schedule::verificationSeconds() const {
  const BuildId leader = contest.race.leader();
  const Plan &plan = contest.planOf(leader);
  const double confirmation = 1.1 * confirmationPairs(leader) * pairSeconds(leader);
  double seconds =
      confirmation + 1.2 * contest.arena.checkSeconds() + 3 * contest.arena.waitSeconds();
  if (affordsRebuild(plan))
    seconds += 1.2 * contest.arena.buildSeconds(plan) + pairSeconds(leader);
  return seconds;
}

double Schedule::endOfReduction() const {
  Plan plan = contest.planOf(contest.race.leader());
  double seconds = verificationSeconds();
  // What each part is worth.
  if (const size_t parts = distinctChoices(plan).size() + plan.merged; parts > 1)
    seconds += std::min(0.04 * budget, parts * (contest.arena.buildSeconds(plan) +
                                                8 * pairSeconds(contest.race.leader())));
  if (std::exchange(plan.merged, false)) // Its fallback is built and confirmed as well.
    seconds += std::min(seconds + contest.arena.buildSeconds(plan), 0.08 * budget);
  else if (llvm::count_if(plan.recipes, std::not_fn(&Recipe::empty)) > 1)
    seconds += 0.05 * budget; // Each unit's own figure.
  return end() - seconds;
}

double Schedule::endOfSearch() const {
  const Plan &plan = contest.planOf(contest.race.leader());
  const double perChoice =
      contest.arena.buildSeconds(plan) + 10 * contest.race.runSeconds(contest.race.leader());
  return endOfReduction() -
         (plan.size() < 2 ? 0 : std::min(0.12 * budget, plan.size() * perChoice));
}

} // namespace ct
