#include "kb/consult.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

namespace {

Recipe unroll(const char *count) {
  return {{"unroll", count, hotCode, 0}};
}

TrainedProgram program(const char *name, double floats, const std::vector<Recipe> &recipes) {
  TrainedProgram trained{name, {{"FP_INS", floats}, {"BR_INS", 0.5 - floats}, {"LD_INS", 0.3}}};
  for (const Recipe &recipe : recipes)
    trained.sequences.push_back({recipe, 1.5, 1.4, 1.6});
  return trained;
}

const Features numeric = {
    {"FP_INS", 0.41}, {"BR_INS", 0.09}, {"LD_INS", 0.3}, {"PAPI_L1_DCM", 0.1}};

} // namespace

TEST_CASE("the cluster's distinct recipes are taken, each program's best first") {
  const KnowledgeBase base = {
      program("parser", 0, {unroll("16")}), program("far", 0.35, {unroll("4"), unroll("2")}),
      program("near", 0.4, {unroll("2"), unroll("8")}), program("sort", 0.01, {unroll("1")})};
  const Advice advice = consult(base, numeric, 1);
  CHECK(advice.cluster == std::vector<std::string>{"near", "far"});
  CHECK(advice.fromCluster == std::vector{unroll("2"), unroll("4"), unroll("8")});
  CHECK(advice.reordered == advice.fromCluster);
  CHECK(advice.nearestFirst.size() == 5);
}

TEST_CASE("passes are put in the order that the cluster prefers, and values stay") {
  const Choice gvn{"pass.gvn", "last", hotCode}, licm{"pass.licm", "last", hotCode};
  const Recipe minority = {unroll("2")[0], licm, gvn};
  const Advice advice = consult({program("a", 0.4, {minority, {gvn, licm}}),
                                 program("b", 0.4, {{gvn, licm}}), program("c", 0, {})},
                                numeric, 1);
  REQUIRE(advice.fromCluster.at(0) == minority);
  CHECK(advice.reordered.at(0) == Recipe{unroll("2")[0], gvn, licm});
}

TEST_CASE("an unusual program still gets advice, and an empty base gives none") {
  CHECK(consult({program("a", 0, {unroll("2")}), program("b", 0.001, {})}, numeric, 1)
            .fromCluster.size() == 1);
  CHECK(consult({}, numeric, 1).fromCluster.empty());
}

TEST_CASE("every method finds the group, and more clusters make it smaller") {
  KnowledgeBase base;
  for (int index = 0; index < 72; ++index)
    base.push_back(
        program(index / 6 == 9 ? "near" : "far",
                0.045 * (index / 6) + 0.001 * (index % 6), // NOLINT(bugprone-integer-division)
                {unroll("2")}));
  for (const std::string &method : clusteringMethods()) {
    CAPTURE(method);
    CHECK(consult(base, numeric, 1, {method}).cluster == std::vector<std::string>(6, "near"));
  }
  CHECK(consult(base, numeric, 1, {.fewest = 30, .most = 35}).cluster.size() < 6);
}

TEST_CASE("Best10 leaves out a recipe that others cover") {
  KnowledgeBase base = {program("a", 0, {unroll("2")}), program("b", 0, {unroll("4")}),
                        program("c", 0, {unroll("8")})};
  base[0].reactions[keyOf(unroll("4"))] = 1.6;
  base[2].reactions[keyOf(unroll("4"))] = 0;
  CHECK(consult(base, numeric, 1).best10 == std::vector{unroll("4"), unroll("8")});
}

TEST_CASE("the prior starts with what helped the nearest programs") {
  KnowledgeBase base = {program("far", 0, {unroll("2")}), program("near", 0.4, {unroll("4")})};
  base[0].sequences[0].speedup = 10;
  const Advice advice = consult(base, numeric, 1);
  CHECK(advice.best10 == std::vector{unroll("2"), unroll("4")});
  CHECK(advice.promising == std::vector{unroll("4"), unroll("2")});
}

TEST_CASE("the bundled base is as large as the paper's, and was measured on the corpus") {
  const KnowledgeBase base = must(readBase(TEST_SOURCE_DIR "/kb/data/base.json"));
  CHECK(std::ranges::count_if(base, [](const auto &one) { return one.evaluations >= 200; }) >= 61);
  size_t sequences = 0;
  for (const TrainedProgram &trained : base) {
    const std::string stem = TEST_SOURCE_DIR "/kb/corpus/" + trained.name;
    CHECK((isFile(stem + ".c") || isFile(stem + ".cpp")));
    sequences += trained.sequences.size();
    for (const Sequence &sequence : trained.sequences) {
      CHECK(sequence.low > 1);
      CHECK(usablePart(sequence.recipe) == normalised(withoutRetired(sequence.recipe)));
    }
    if (!trained.sequences.empty())
      CHECK(consult(base, trained.features, 1).cluster.at(0) == trained.name);
  }
  CHECK(sequences >= 366);
}
