#include "driver/profile/features.h"
#include "kb/consult.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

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
    CHECK_MESSAGE(advice.nearestFirst.at(0) == usablePart(program.sequences.front().recipe),
                  program.name);
    elsewhere += !llvm::is_contained(advice.cluster, program.name);
  }
  // A program can lie on the border of its cluster.
  CHECK(elsewhere <= 3);
}
