#include "driver/search/strategies/moves.h"
#include "driver/search/strategies/steps.h"
#include "support/json.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

namespace {

const FunctionProfile nest = {
    .name = "nest", .cost = 70, .loops = {{0, 2, 70}, {1, 1, 65}, {2, 1, 1}}};
const FunctionProfile flat = {.name = "flat", .cost = 29, .hardBranches = 5};
const FunctionProfile cold = {.name = "cold", .cost = 1};
const HotCode twoUnits = {
    .units = {{.profile = {.functions = {nest, cold}}}, {.profile = {.functions = {flat}}}},
    .totalCost = 100};

} // namespace

TEST_CASE("a general recipe lands on the hot code that it suits, and comes back the same") {
  const Recipe general = normalised(Recipe{{"profile", "on"},
                                           {"polly", "on", hotCode},
                                           {"align", "64", hotCode},
                                           {"unroll", "4", hotCode, 0}});
  const Candidate candidate = specialise(general, twoUnits);
  CHECK(describe(candidate.recipes.front()) ==
        "profile=on; nest: align=64, polly=on, loop 1 unroll=4");
  CHECK(describe(candidate.recipes.back()) == "profile=on; flat: align=64");
  CHECK(generalise(candidate, twoUnits) == general);
}

TEST_CASE("a change carries over to another candidate, with what it removes") {
  Candidate from(1), to(1), other(1);
  from.recipes.front() = {{"lsr", "off"}, {"profile", "on"}};
  to.recipes.front() = {{"profile", "on"}, {"align", "64", "nest"}};
  to.merged = true;
  other.recipes.front() = {{"load-pre", "off"}, {"lsr", "off"}, {"align", "32", "nest"}};
  const Candidate changed = withChange(other, from, to);
  CHECK(describe(changed.recipes.front()) == "load-pre=off, profile=on; nest: align=64");
  CHECK(changed.merged);
}

TEST_CASE("an old recipe loses its choices for code that is gone") {
  const Recipe old = {{"profile", "on"},
                      {"align", "64", "gone"},
                      {"unroll", "2", "nest", 9},
                      {"unroll", "2", "nest", 1}};
  CHECK(describe(restrictTo(old, twoUnits.units.front().profile)) ==
        "profile=on; nest: loop 1 unroll=2");
}

TEST_CASE(
    "random moves make only candidates that a cache would accept, mostly for the hottest code") {
  Moves moves(twoUnits, 3);
  std::map<std::string, int> touched;
  for (int trial = 0; trial < 500; ++trial) {
    Candidate candidate(2);
    for (int step = 0; step < 4; ++step)
      moves.change(candidate);
    candidate = normalised(candidate);
    CHECK(must(llvm::json::parse<Candidate>(toJsonText(candidate))) == candidate);
    for (const Recipe &recipe : candidate.recipes)
      for (const Choice &choice : recipe) {
        CHECK(findEntry(choice.entry)->weight > 0);
        ++touched[choice.function];
      }
  }
  CHECK(touched["nest"] > touched["flat"]);
  CHECK(touched["flat"] > touched["cold"]);
}

TEST_CASE("the budget leaves a function that has had its gain, or that keeps failing") {
  const auto shareOfNest = [](double saved, int times) {
    Moves moves(twoUnits, 3);
    for (int time = 0; time < times; ++time)
      moves.noteSaving(specialise({{"polly", "on", hotCode}}, twoUnits), Candidate(2), saved);
    int hits = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      Candidate candidate(2);
      moves.transplant(candidate, {{"align", "64", hotCode}});
      hits += describe(candidate.recipes.front()) == "nest: align=64";
    }
    return hits / 1000.0;
  };
  CHECK(std::abs(shareOfNest(0, 0) - 0.70) < 0.05);
  CHECK(std::abs(shareOfNest(0.5, 1) - 20.0 / 50) < 0.05);
  CHECK(std::abs(shareOfNest(0, 20) - 35.0 / 65) < 0.05);
}
