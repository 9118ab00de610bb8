#include "driver/search/search.h"
#include "driver/support/json.h"
#include "kb/train/algorithms.h"
#include "kb/train/dependencies.h"
#include "tests/support/checks.h"
#include "tests/support/simulated_arena.h"

#include <set>

using namespace ct;
using namespace ct::test;

namespace {

const HotCode code = {.units = {{.profile = {.functions = {{.name = "kernel", .cost = 1}}}}}};

Recipe passes(std::initializer_list<const char *> names) {
  Recipe recipe;
  for (const std::string name : names)
    recipe.push_back({"pass." + name, places::early});
  return recipe;
}

/// Each pass of -O3's table that comes after its neighbour in that table gains 3%.
double orderliness(const Plan &plan) {
  double speedup = 1;
  const Recipe &recipe = plan.recipes[0];
  for (size_t index = 2; index < recipe.size(); ++index)
    speedup *= findEntry(recipe[index - 1].entry) < findEntry(recipe[index].entry) ? 1.03 : 1;
  return speedup;
}

double bestOf(SimulatedArena &arena, Strategy &strategy) {
  Contest contest(arena, arena.calibration(), 1);
  must(search(contest, strategy, Schedule(contest, 1e4, 1e4), SIZE_MAX,
              [] { return llvm::Error::success(); }));
  return orderliness(contest.planOf(contest.race.leader()));
}

} // namespace

TEST_CASE("the paper's space has 40 distinct passes, also after crossing and mutating") {
  const std::unique_ptr<Space> space = makeSpace("paper", code, 1);
  for (int trial = 0; trial < 100; ++trial) {
    Plan plan = space->cross(space->draw(), space->draw());
    space->mutate(plan);
    const Recipe &recipe = plan.recipes[0];
    CHECK(recipe[0].entry == entries::pipeline);
    CHECK(std::set(recipe.begin() + 1, recipe.end()).size() == 40);
    CHECK(must(llvm::json::parse<Plan>(toJsonText(plan))) == normalised(plan));
  }
}

TEST_CASE("sampling draws as many as asked, and evolution improves on its first generation") {
  SimulatedArena sampled(1, orderliness);
  const double first = bestOf(sampled, *makeSampling(makeSpace("paper", code, 1), 60));
  CHECK(sampled.plans.size() == 1 + 60);
  for (const Selection selection : {Selection::Rank, Selection::Tournament}) {
    SimulatedArena arena(1, orderliness);
    CHECK(bestOf(arena, *makeGenetic(makeSpace("paper", code, 1), {selection}, 1)) > first);
  }
}

TEST_CASE("a pass that prepares code moves in front of the first that needs it") {
  CHECK(
      followDependencies(passes({"gvn", "loop-vectorize", "dse", "licm", "loop-rotate", "sroa"})) ==
      passes({"sroa", "gvn", "loop-rotate", "licm", "loop-vectorize", "dse"}));
  const Recipe apart = {{"pass.licm", "early", "f"}, {"pass.loop-rotate", "last", "f"}};
  CHECK(followDependencies(apart) == apart);
}
