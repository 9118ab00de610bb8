#include "driver/support/json.h"
#include "driver/tune/discovery.h"
#include "driver/tune/history.h"
#include "driver/tune/moves.h"
#include "driver/tune/progress.h"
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

TEST_CASE("source patterns match any tail of the path within the project") {
  const auto admits = [](const std::string &pattern, const Path &source) {
    return SourceFilter{{pattern}, {}, "/home/test/project"}.admits(source);
  };
  const Path source = "/home/test/project/src/fft/radix.c";
  for (const char *pattern :
       {"*.c", "radix.c", "src/*", "./src/fft/*.c", "fft", "src/", ".", "/home/test/*"})
    CHECK_MESSAGE(admits(pattern, source), pattern);
  for (const char *pattern : {"*.cpp", "adix.c", "bench/*", "test", "*test*"})
    CHECK_MESSAGE(!admits(pattern, source), pattern);
  CHECK(admits("lib/*", "/home/test/lib/a.c"));
  CHECK_FALSE(SourceFilter{{"*.c"}, {"fft"}, "/home/test/project"}.admits(source));
}

TEST_CASE("history keeps each context's trials, fastest first") {
  const Folder folder;
  const Plan plan = specialise({{"profile", "on"}}, code);
  must(must(History::open(folder / "")).save("a", {{Plan(2), "ran", 1}, {plan, "ran", 1.5}}));
  History history = must(History::open(folder / ""));
  const std::vector<History::Trial> trials = must(history.trials("a"));
  REQUIRE(trials.size() == 2);
  CHECK(trials[0].plan == plan);
  CHECK(trials[0].speedup == 1.5);
  CHECK(must(history.trials("b'; --")).empty());
}

TEST_CASE("a damaged history names the way out") {
  const Folder folder;
  folder.write("history.sqlite", std::string(4096, 'x'));
  CHECK(messageOf(History::open(folder / "")).find("clean --history") != std::string::npos);
}

TEST_CASE("progress is a bar on a terminal and plain lines elsewhere") {
  for (const bool isTerminal : {false, true}) {
    std::string text;
    llvm::raw_string_ostream out(text);
    double now = 0;
    Progress progress(out, isTerminal, 60, [&] { return now; });
    progress.stage("searching");
    now = 30;
    progress.best(12, 1.5);
    CHECK(text.find("[##########..........] 30/60 s searching, 12 tried, best so far 1.50x") !=
          std::string::npos);
    CHECK((text.find('\r') != std::string::npos) == isTerminal);
  }
}
