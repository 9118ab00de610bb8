#include "driver/tune/discovery.h"
#include "driver/tune/features.h"
#include "driver/tune/history.h"
#include "driver/tune/progress.h"
#include "kb/consult.h"
#include "tests/support/checks.h"

using namespace ct;
using namespace ct::test;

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
  Plan plan(2);
  plan.recipes[0] = {{"profile", "on"}};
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

TEST_CASE("progress is a bar on a terminal and nothing elsewhere") {
  for (const bool isTerminal : {false, true}) {
    std::string text;
    llvm::raw_string_ostream out(text);
    double now = 0;
    Progress progress(out, isTerminal, 60, [&] { return now; });
    progress.stage("searching");
    now = 30;
    progress.best(12, 1.5);
    CHECK(text.ends_with("[##########..........] 30/60 s searching, 12 tried, best so far 1.50x") ==
          isTerminal);
    CHECK(text.empty() != isTerminal);
  }
}

TEST_CASE("a PMU's misses choose among programs that were measured without one") {
  const Events blocks = {{"TOT_INS", 1000}, {"LD_INS", 300}};
  const auto trained = [&](const char *name, double cacheMisses, double branchMisses) {
    return TrainedProgram{
        name,
        featuresOf(blocks, {{"L1_DCM", cacheMisses}, {"BR_MSP", branchMisses}}, {}),
        {{{{"profile", "on"}}}}};
  };
  const KnowledgeBase base = {trained("chasing", 100, 1), trained("parsing", 1, 40)};
  const auto clusterOf = [&](double cacheMisses, double branchMisses) {
    const Features features = featuresOf(
        blocks, {},
        {{"PAPI_TOT_INS", 5000}, {"PAPI_L1_DCM", cacheMisses}, {"PAPI_BR_MSP", branchMisses}});
    CHECK(features.at("L1_DCM") == cacheMisses / 1000);
    CHECK(features.at("PAPI_L1_DCM") == cacheMisses / 5000);
    return consult(base, features, 1).cluster;
  };
  CHECK(clusterOf(80, 2) == std::vector<std::string>{"chasing"});
  CHECK(clusterOf(3, 30) == std::vector<std::string>{"parsing"});
}

TEST_CASE("a PMU's readings find their program in the bundled base, which was simulated") {
  const KnowledgeBase base = must(readBase(TEST_SOURCE_DIR "/kb/data/base.json"));
  int elsewhere = 0;
  for (const TrainedProgram &program : base) {
    if (program.sequences.empty())
      continue;
    // Another CPU misses a fifth more often, and no simulation runs beside a PMU.
    Events blocks = {{"TOT_INS", 1e9}}, hardware = {{"PAPI_TOT_INS", 4e9}};
    for (const auto &[name, rate] : program.features)
      if (name.starts_with("L1_") || name.starts_with("L2_") || name.starts_with("L3_") ||
          name.starts_with("TLB_") || name == "BR_MSP")
        hardware["PAPI_" + name] = 1.2e9 * rate;
      else if (!name.ends_with("CYC") && name != "STL_ICY" && name != "BR_PRC")
        blocks[name] = 1e9 * rate;
    const Advice advice = consult(base, featuresOf(blocks, {}, hardware), 1);
    CHECK_MESSAGE(advice.nearestFirst.at(0) == program.sequences.front().recipe, program.name);
    elsewhere += !llvm::is_contained(advice.cluster, program.name);
  }
  // A program can lie on the border of its cluster.
  CHECK(elsewhere <= 3);
}
