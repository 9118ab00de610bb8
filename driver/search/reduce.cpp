#include "driver/search/reduce.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace ct {
namespace {

/// Whether a build is as fast as the leader. Every step is held against the leader and not against
/// the step before, so that small losses cannot add up.
llvm::Expected<bool> keepsUp(Contest &contest, BuildId build, double deadline) {
  constexpr double tolerance = 0.004, wantedError = 0.007;
  Race &race = contest.race;
  const auto pairs =
      static_cast<size_t>(std::clamp(std::pow(race.noise() / wantedError, 2), 3.0, 30.0));
  for (size_t done = 1; done <= pairs; ++done) {
    if (contest.arena.now() > deadline)
      return false;
    CT_CHECK(race.sample(build, done));
    const double doubt = done < pairs ? 2 * race.noise() / std::sqrt(done) : 0;
    if (race.refusal(build) || race.gain(race.leader()) - race.gain(build) > tolerance + doubt)
      return false;
  }
  return true;
}

/// Drops choices from the front of the list, and skips one that is needed. The plans of a round
/// drop one, two and more of them, as most are not needed. Returns the plan that is left.
llvm::Expected<Plan> dropChoices(Contest &contest, Plan plan, bool onlyInert, double deadline,
                                 size_t evaluations) {
  Arena &arena = contest.arena;
  const std::vector<Choice> choices = distinctChoices(plan);
  for (llvm::ArrayRef<Choice> left = choices; !left.empty();) {
    const size_t width = std::min({arena.width(), left.size(), evaluations - contest.race.size()});
    if (width == 0 || arena.now() + arena.buildSeconds(plan) > deadline)
      break;
    std::vector<Plan> plans;
    for (size_t count = 1; count <= width; ++count)
      plans.push_back(without(plan, left.take_front(count)));
    CT_CHECK(contest.build(plans, deadline));
    for (const Plan &smaller : plans) {
      left = left.drop_front();
      const std::optional<BuildId> build = contest.buildOf(smaller);
      bool asGood = build == contest.buildOf(plan) || build == contest.race.leader();
      if (!asGood && !onlyInert && build && *build != baselineBuild)
        CT_CHECK(keepsUp(contest, *build, deadline).moveInto(asGood));
      if (!asGood)
        break;
      plan = smaller;
    }
  }
  return plan;
}

/// Merged units are compiled twice in every clean build, so the merging has to earn that.
llvm::Expected<Plan> dropMerging(Contest &contest, Plan plan, double deadline, size_t evaluations) {
  Plan apart = plan;
  apart.merged = false;
  if (!plan.merged || contest.race.size() >= evaluations ||
      contest.arena.now() + contest.arena.buildSeconds(apart) > deadline)
    return plan;
  CT_CHECK(contest.build({apart}, deadline));
  const std::optional<BuildId> build = contest.buildOf(apart);
  if (!build || *build == baselineBuild)
    return plan;
  CT_TRY(asGood, keepsUp(contest, *build, deadline));
  return asGood ? apart : plan;
}

} // namespace

llvm::Error reduce(Contest &contest, double deadline, size_t evaluations) {
  Plan plan = contest.planOf(contest.race.leader());
  CT_CHECK(dropMerging(contest, plan, deadline, evaluations).moveInto(plan));
  // Choices that change no code go first, since they cost no runs.
  for (const bool onlyInert : {true, false})
    if (plan.size() > 1)
      CT_CHECK(dropChoices(contest, plan, onlyInert, deadline, evaluations).moveInto(plan));
  contest.race.promote(*contest.buildOf(plan));
  return llvm::Error::success();
}

} // namespace ct
