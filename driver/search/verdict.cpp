#include "driver/search/verdict.h"

#include "driver/support/interrupt.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

class Judge {
public:
  Judge(Contest &contest, const Schedule &schedule, uint64_t seed)
      : contest(contest), arena(contest.arena), schedule(schedule), random(seed) {}

  llvm::Expected<Verdict> decide(size_t evaluations) {
    Verdict verdict;
    while (!verdict.finalist && contest.race.leader() != baselineBuild && hasTime(0)) {
      CT_CHECK(confirmLeader(verdict));
      if (!verdict.finalist)
        CT_CHECK(contest.race.settle(arena.now() + (schedule.end() - arena.now()) / 3, 0));
    }
    if (!verdict.accepted)
      return verdict;
    llvm::Error error =
        verdict.finalist->plan.merged ? confirmFallback(verdict) : timeEachUnit(verdict);
    if (!error)
      error = weighEachPart(verdict, evaluations - std::min(evaluations, contest.race.size()));
    // The winner stands without these.
    if (!interrupted() && error)
      return error;
    llvm::consumeError(std::move(error));
    return verdict;
  }

  llvm::Error confirmLeader(Verdict &verdict) {
    const BuildId build = contest.race.leader();
    const Plan &plan = contest.planOf(build);
    CT_TRY(result, verifyAndConfirm(plan, build, schedule.confirmationPairs(build)));
    if (result.refusal)
      contest.race.disqualify(build, *result.refusal);
    else
      verdict = {ConfirmedPlan{plan, result.estimate, result.parts}, result.accepted()};
    return llvm::Error::success();
  }

private:
  bool hasTime(double extraSeconds) const {
    const double pairs = 2 * minConfirmationPairs * contest.race.runSeconds(contest.race.leader());
    return arena.now() + extraSeconds + arena.checkSeconds() + arena.waitSeconds() + pairs <
           schedule.end();
  }

  llvm::Expected<Confirmation> verifyAndConfirm(const Plan &plan, BuildId build, int pairs) {
    if (schedule.affordsRebuild(plan)) {
      CT_TRY(rebuilt, arena.rebuildAndRun(plan, build, schedule.end()));
      if (const Refusal *refusal = std::get_if<Refusal>(&rebuilt))
        return Confirmation{.refusal = *refusal};
      build = std::get<BuildId>(rebuilt);
    }
    CT_TRY(failedCheck, arena.check(build, schedule.end()));
    if (failedCheck)
      return Confirmation{.refusal = failedCheck};
    return confirm(arena, build, pairs, schedule.end(), schedule.runLimit(), random);
  }

  /// Nothing if it does not build in time, or is the baseline.
  llvm::Expected<std::optional<BuildId>> buildOne(const Plan &plan) {
    CT_TRY(built, arena.build({plan}, schedule.end()));
    const BuildId *build = std::get_if<BuildId>(&built.front());
    if (!build || *build == baselineBuild || contest.race.refusal(*build) || !hasTime(0))
      return std::nullopt;
    return *build;
  }

  llvm::Error confirmFallback(Verdict &verdict) {
    Plan plan = verdict.finalist->plan;
    plan.merged = false;
    if (!hasTime(arena.buildSeconds(plan)))
      return llvm::Error::success();
    CT_TRY(build, buildOne(plan));
    if (!build)
      return llvm::Error::success();
    CT_TRY(result, verifyAndConfirm(plan, *build, 2 * verdict.finalist->estimate.pairs));
    if (result.accepted())
      verdict.fallback = {plan, result.estimate};
    return llvm::Error::success();
  }

  llvm::Error timeEachUnit(Verdict &verdict) {
    const Plan &winner = verdict.finalist->plan;
    size_t remaining = llvm::count_if(winner.recipes, std::not_fn(&Recipe::empty));
    for (const auto &[unit, recipe] : llvm::enumerate(winner.recipes)) {
      Plan plan(winner.recipes.size());
      plan.recipes[unit] = recipe;
      if (plan == winner)
        verdict.alone[unit] = verdict.finalist->estimate;
      if (plan == winner || recipe.empty() || !hasTime(0))
        continue;
      CT_TRY(build, buildOne(plan));
      const double deadline = arena.now() + (schedule.end() - arena.now()) / (1 + remaining--);
      if (!build)
        continue;
      CT_TRY(result, confirm(arena, *build, 20, deadline, schedule.runLimit(), random));
      if (!result.refusal)
        verdict.alone[unit] = result.estimate;
    }
    return llvm::Error::success();
  }

  llvm::Error weighEachPart(Verdict &verdict, size_t spare) {
    constexpr int pairs = 8;
    const Plan &winner = verdict.finalist->plan;
    std::vector<std::pair<std::string, Plan>> parts;
    for (const Choice &choice : distinctChoices(winner))
      parts.emplace_back(choice.entry + "=" + choice.value, without(winner, choice));
    if (winner.merged)
      parts.emplace_back("merge", winner).second.merged = false;
    for (const auto &[part, rest] : llvm::reverse(parts)) {
      if (rest.size() == 0)
        verdict.worth[part] = verdict.finalist->estimate;
      if (rest.size() == 0 ||
          !hasTime(arena.buildSeconds(rest) +
                   minConfirmationPairs * contest.race.runSeconds(baselineBuild)))
        continue;
      CT_TRY(built, arena.build({rest}, schedule.end()));
      const BuildId *build = std::get_if<BuildId>(&built.front());
      const bool isNew = build && !contest.race.has(*build) &&
                         !(verdict.fallback && verdict.fallback->plan == rest);
      if (!build || !hasTime(0) || (isNew && spare == 0))
        continue;
      spare -= isNew;
      CT_TRY(result, confirm(arena, *contest.buildOf(winner), pairs, schedule.end(),
                             schedule.runLimit(), random, *build));
      if (!result.refusal)
        verdict.worth[part] = result.estimate;
    }
    return llvm::Error::success();
  }

  Contest &contest;
  Arena &arena;
  const Schedule &schedule;
  std::mt19937_64 random;
};

} // namespace

llvm::Expected<Verdict> judge(Contest &contest, const Schedule &schedule, uint64_t seed,
                              size_t evaluations) {
  return Judge(contest, schedule, seed).decide(evaluations);
}

llvm::Expected<bool> Checkpoint::takeIfDue() {
  const double gain = contest.race.gain(contest.race.leader()), now = contest.arena.now();
  const double cost = schedule.verificationSeconds();
  if (gain < gainThen + 0.02 || now - takenAt < 25 * cost ||
      schedule.endOfSearch() - now < 5 * cost)
    return false;
  Verdict fresh;
  CT_CHECK(Judge(contest, schedule, contest.race.size()).confirmLeader(fresh));
  const bool isBetter =
      fresh.accepted && (!verdict.accepted || fresh.finalist->estimate.speedup >
                                                  1.01 * verdict.finalist->estimate.speedup);
  if (isBetter)
    verdict = fresh;
  gainThen = contest.race.gain(contest.race.leader());
  takenAt = contest.arena.now();
  return isBetter;
}

} // namespace ct
