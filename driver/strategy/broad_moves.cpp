#include "driver/strategy/broad_moves.h"

#include "driver/strategy/steps.h"

namespace ct {
namespace {

bool callsThroughPointers(const Events &counters) {
  return counters.contains("CALL_INDIRECT") &&
         counters.at("CALL_INDIRECT") > 1e-4 * counters.at("TOT_INS");
}

Choice widestClone() {
  return {entries::clone, findEntry(entries::clone)->values.back().str(), hotCode};
}

} // namespace

std::vector<Plan> openingsFor(const HotCode &code) {
  Plan profiled(code.units.size()), merged(code.units.size());
  for (auto [recipe, unit] : llvm::zip(profiled.recipes, code.units)) {
    recipe = {{entries::profile, "on"}};
    if (callsThroughPointers(unit.profile.counters))
      choose(recipe, {entries::callees, "on"});
  }
  merged.merged = code.canMerge;
  Plan both = profiled;
  both.merged = code.mergesSeveral;
  Recipe nests = {widestClone(), {entries::polly, "on", hotCode}};
  std::vector<Plan> plans = {both, specialise(nests, code), specialise({widestClone()}, code),
                             merged, profiled};
  // Values that LLVM carries from one iteration to the next tie a stencil's loops in their order.
  nests.push_back({"load-pre", "off"});
  if (const FunctionProfile &hottest = code.units.front().profile.functions.front();
      suits(*findEntry(entries::polly), hottest) && !suits(*findEntry("conditions"), hottest))
    plans.push_back(specialise(nests, code));
  return plans;
}

std::vector<Plan> sweepsFor(const HotCode &code) {
  return specialiseEach({{{entries::prefetchHashed, "2", hotCode}}, {widestClone()}}, code);
}

Plan onTopOf(Plan leader, const Plan &plan) {
  if (uses(plan, entries::pipeline) || uses(leader, entries::pipeline))
    return plan;
  if (uses(plan, entries::polly))
    for (Recipe &recipe : leader.recipes)
      std::erase_if(recipe, [](const Choice &choice) { return !choice.function.empty(); });
  return withChange(std::move(leader), Plan(plan.recipes.size()), plan);
}

} // namespace ct
