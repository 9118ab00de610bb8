#include "driver/tune/reduce.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace ct {
namespace {

/// The same value of the same entry counts once, at however many sites the plan chooses it.
bool isAmong(const Choice &choice, const std::vector<Choice> &choices) {
  return llvm::any_of(choices, [&](const Choice &other) {
    return other.entry == choice.entry && other.value == choice.value;
  });
}

std::vector<Choice> distinctChoices(const Plan &plan) {
  std::vector<Choice> choices;
  for (const Recipe &recipe : plan.recipes)
    for (const Choice &choice : recipe)
      if (!isAmong(choice, choices))
        choices.push_back(choice);
  // The entries that are least likely to pay go first, in case time runs out.
  std::ranges::stable_sort(choices, {},
                           [](const Choice &choice) { return findEntry(choice.entry)->weight; });
  return choices;
}

Plan without(Plan plan, const std::vector<Choice> &choices) {
  for (Recipe &recipe : plan.recipes)
    std::erase_if(recipe, [&](const Choice &choice) { return isAmong(choice, choices); });
  return normalised(std::move(plan));
}

/// Whether the plan's build is no slower than the leader on that many pairs, within `tolerance`.
llvm::Expected<bool> keepsUp(Contest &contest, const Plan &plan, size_t pairs, double tolerance,
                             double deadline) {
  Race &race = contest.race;
  const std::optional<BuildId> build = contest.buildOf(plan);
  if (!build || *build == baselineBuild || *build == race.leader())
    return build == race.leader();
  const auto loss = [&] { return race.gain(race.leader()) - race.gain(*build); };
  for (size_t done = 1; done <= pairs; ++done) {
    if (contest.arena.now() > deadline)
      return false;
    CT_CHECK(race.sample(*build, done));
    if (race.refusal(*build) || loss() > tolerance + 2 * race.noise() / std::sqrt(done))
      return false;
  }
  return loss() <= tolerance;
}

} // namespace

llvm::Error reduce(Contest &contest, double deadline, size_t evaluations) {
  Arena &arena = contest.arena;
  const BuildId leader = contest.race.leader();
  const Plan winner = contest.planOf(leader);
  const double lastStep = arena.buildSeconds(winner) + 20 * contest.race.runSeconds(leader);
  const std::vector<Choice> choices = distinctChoices(winner);
  const auto hasRoom = [&](size_t plans) {
    return arena.now() + arena.buildSeconds(winner) < deadline &&
           contest.race.size() + plans <= evaluations;
  };

  std::vector<Choice> inert, idle;
  for (size_t first = 0; winner.size() > 1 && first < choices.size(); first += arena.width()) {
    const auto round = llvm::ArrayRef(choices).drop_front(first).take_front(arena.width());
    if (!hasRoom(round.size() + 1) || arena.now() + lastStep > deadline)
      break;
    std::vector<Plan> plans;
    for (const Choice &choice : round)
      plans.push_back(without(winner, {choice}));
    CT_CHECK(contest.enter(plans, deadline));
    for (const auto &[choice, plan] : llvm::zip(round, plans)) {
      CT_TRY(unneeded, keepsUp(contest, plan, 3, 0.005, deadline - lastStep));
      if (contest.buildOf(plan) == leader)
        inert.push_back(choice);
      if (unneeded)
        idle.push_back(choice);
    }
  }
  // Choices that are idle one at a time need not be so together.
  for (const std::vector<Choice> &dropped : {idle, inert}) {
    const Plan smaller = without(winner, dropped);
    if (dropped.empty() || !(contest.hasTried(smaller) || hasRoom(1)))
      continue;
    CT_CHECK(contest.enter({smaller}, deadline));
    CT_TRY(asFast, keepsUp(contest, smaller, 10, 0.002, deadline));
    if (asFast) {
      contest.race.promote(*contest.buildOf(smaller));
      break;
    }
  }
  return llvm::Error::success();
}

} // namespace ct
