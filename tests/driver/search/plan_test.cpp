#include "driver/strategy/moves.h"
#include "driver/strategy/steps.h"
#include "driver/support/json.h"
#include "tests/support/checks.h"

using namespace ct;
using namespace ct::test;

namespace {

const FunctionProfile nest = {
    .name = "nest", .cost = 70, .loops = {{0, 2, 70}, {1, 1, 65}, {2, 1, 1}}};
const FunctionProfile flat = {.name = "flat", .cost = 29, .hardBranches = 5};
const FunctionProfile cold = {.name = "cold", .cost = 1};
const HotCode code = {
    .units = {{.profile = {.functions = {nest, cold}}}, {.profile = {.functions = {flat}}}},
    .totalCost = 100};

} // namespace

TEST_CASE("a general recipe lands on the hot code that it suits, and comes back the same") {
  const Recipe general = normalised(Recipe{{"profile", "on"},
                                           {"polly", "on", hotCode},
                                           {"align", "64", hotCode},
                                           {"unroll", "4", hotCode, 0}});
  const Plan plan = specialise(general, code);
  CHECK(describe(plan.recipes[0]) == "profile=on; nest: align=64, polly=on, loop 1 unroll=4");
  CHECK(describe(plan.recipes[1]) == "profile=on; flat: align=64");
  CHECK(generalise(plan, code) == general);
}

TEST_CASE("a change carries over to another plan, with what it removes") {
  Plan from(1), to(1), other(1);
  from.recipes[0] = {{"lsr", "off"}, {"profile", "on"}};
  to.recipes[0] = {{"profile", "on"}, {"align", "64", "nest"}};
  to.merged = true;
  other.recipes[0] = {{"load-pre", "off"}, {"lsr", "off"}, {"align", "32", "nest"}};
  const Plan changed = withChange(other, from, to);
  CHECK(describe(changed.recipes[0]) == "load-pre=off; nest: align=64");
  CHECK(changed.merged);
}

TEST_CASE("an old recipe loses its choices for code that is gone") {
  const Recipe old = {{"profile", "on"},
                      {"align", "64", "gone"},
                      {"unroll", "2", "nest", 9},
                      {"unroll", "2", "nest", 1}};
  CHECK(describe(restrictTo(old, code.units[0].profile)) == "profile=on; nest: loop 1 unroll=2");
}

TEST_CASE("random moves make only plans that a cache would accept, mostly for the hottest code") {
  Moves moves(code, 3);
  std::map<std::string, int> touched;
  for (int trial = 0; trial < 500; ++trial) {
    Plan plan(2);
    for (int step = 0; step < 4; ++step)
      moves.change(plan);
    plan = normalised(plan);
    CHECK(must(llvm::json::parse<Plan>(toJsonText(plan))) == plan);
    for (const Recipe &recipe : plan.recipes)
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
    Moves moves(code, 3);
    for (int time = 0; time < times; ++time)
      moves.noteSaving(specialise({{"polly", "on", hotCode}}, code), Plan(2), saved);
    int hits = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      Plan plan(2);
      moves.transplant(plan, {{"align", "64", hotCode}});
      hits += describe(plan.recipes[0]) == "nest: align=64";
    }
    return hits / 1000.0;
  };
  CHECK(std::abs(shareOfNest(0, 0) - 0.70) < 0.05);
  CHECK(std::abs(shareOfNest(0.5, 1) - 20.0 / 50) < 0.05);
  CHECK(std::abs(shareOfNest(0, 20) - 35.0 / 65) < 0.05);
}
