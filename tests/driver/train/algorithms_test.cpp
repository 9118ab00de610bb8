#include "driver/search/search.h"
#include "driver/train/algorithms.h"
#include "driver/train/dependencies.h"
#include "support/json.h"
#include "tests/helpers/checks.h"
#include "tests/helpers/simulated_evaluator.h"

#include <set>

using namespace ct;
using namespace ct::test;

namespace {

const HotCode trained = {.units = {{.profile = {.functions = {{.name = "kernel", .cost = 1}}}}}};

Recipe passes(std::initializer_list<const char *> names) {
  Recipe recipe;
  for (const std::string name : names)
    recipe.push_back({"pass." + name, places::early});
  return recipe;
}

/// Each pass of -O3's table that comes after its neighbour in that table gains 3%.
double orderliness(const Candidate &candidate) {
  double speedup = 1;
  const Recipe &recipe = candidate.recipes.front();
  for (size_t index = 2; index < recipe.size(); ++index)
    speedup *= findEntry(recipe[index - 1].entry) < findEntry(recipe[index].entry) ? 1.03 : 1;
  return speedup;
}

double bestOf(SimulatedEvaluator &evaluator, Strategy &strategy) {
  CandidateSet tried(evaluator, 1);
  must(search(tried, strategy, Schedule(tried, {1e4s}, Deadline(1e4s)), SIZE_MAX,
              [] { return llvm::Error::success(); }));
  return orderliness(tried.candidateOf(tried.race.leader()));
}

} // namespace

TEST_CASE("the paper's space has 40 distinct passes, also after crossing and mutating") {
  const std::unique_ptr<Space> space = makeSpace("paper", trained, 1);
  for (int trial = 0; trial < 100; ++trial) {
    Candidate candidate = space->cross(space->draw(), space->draw());
    space->mutate(candidate);
    const Recipe &recipe = candidate.recipes.front();
    CHECK(recipe[0].entry == entries::pipeline);
    CHECK(std::set(recipe.begin() + 1, recipe.end()).size() == 40);
    CHECK(must(llvm::json::parse<Candidate>(toJsonText(candidate))) == normalised(candidate));
  }
}

TEST_CASE("sampling draws as many as asked, and evolution improves on its first generation") {
  SimulatedEvaluator sampled(1, orderliness);
  const double first = bestOf(sampled, *makeSampling(makeSpace("paper", trained, 1), 60));
  CHECK(sampled.candidates.size() == 1 + 60);
  for (const Selection selection : {Selection::Rank, Selection::Tournament}) {
    SimulatedEvaluator evaluator(1, orderliness);
    CHECK(bestOf(evaluator, *makeGenetic(makeSpace("paper", trained, 1), {selection}, 1)) > first);
  }
}

TEST_CASE("a pass that prepares code moves in front of the first that needs it") {
  CHECK(
      followDependencies(passes({"gvn", "loop-vectorize", "dse", "licm", "loop-rotate", "sroa"})) ==
      passes({"sroa", "gvn", "loop-rotate", "licm", "loop-vectorize", "dse"}));
  const Recipe apart = {{"pass.licm", "early", "f"}, {"pass.loop-rotate", "last", "f"}};
  CHECK(followDependencies(apart) == apart);
}
