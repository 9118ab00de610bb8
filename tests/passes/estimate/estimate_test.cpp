#include "passes/estimate/estimate.h"
#include "passes/ir/digest.h"
#include "tests/helpers/units.h"

namespace ct::test {
namespace {

struct Estimates : Units {
  Origins origins;

  void mark(llvm::StringRef source) {
    origins = must(markOrigins(bitcodePath("a.c"), profileProgram("a.c", source).counts,
                               bitcodePath("marked")));
  }

  CodeFeatures estimate(const Arguments &flags) const {
    clang({"-O3", "-c", "-emit-llvm", bitcodePath("marked"), "-o", bitcodePath("made")}, flags);
    return must(describeCode(bitcodePath("made"), origins));
  }
};

auto about(double value) {
  return doctest::Approx(value).epsilon(0.1);
}

const char *const scaling = R"(
  float data[4096];
  static void scale(float *values, int count, float by) {
    for (int i = 0; i < count; ++i) values[i] *= by;
  }
  volatile int count = 4096;
  __attribute__((noinline)) void pass(float by) { scale(data, count, by); }
  int main(void) { for (int i = 0; i < count / 64; ++i) pass(i); })";

std::string walk(const char *subscripts) {
  return std::string(R"(
    double table[700][700];
    int main(void) {
      for (int i = 0; i < 700; ++i) for (int j = 0; j < 700; ++j) table)") +
         subscripts + " += 1; }";
}

} // namespace

TEST_CASE_FIXTURE(Estimates, "the marks leave the digest alone") {
  mark(scaling);
  CHECK(codeDigest(*load("marked")) == codeDigest(*load("a.c")));
}

TEST_CASE_FIXTURE(Estimates, "counts are carried through inlining, unrolling and vectorising") {
  mark(scaling);
  CodeFeatures scalar = estimate({"-fno-vectorize", "-fno-slp-vectorize"}), vector = estimate({});
  CHECK(scalar["executed.computation.MULF"] == about(64 * 4096));
  CHECK(scalar["distinct.computation.LODF"] == about(64 * 4096));
  CHECK(vector["executed.computation.MULF"] == about(64 * 4096 / 4.0));
  CHECK(vector["executed.computation.CAL"] == about(64));
  CHECK(vector["cpu.vector-bits"] > 0);
  CHECK(vector[estimatedCycles] < 0.5 * scalar[estimatedCycles]);
  CHECK(vector["size.computation.MULF"] > 1);
}

TEST_CASE_FIXTURE(Estimates, "an ideal machine waits for dependent operations only") {
  mark(R"(
    volatile double a = 1, b, c, d;
    int main(void) { for (int i = 0; i < 1000; ++i) { b = a / 3 / 5 / 7; c = a / 11; } })");
  CodeFeatures features = estimate({"-fno-unroll-loops"});
  CHECK(features["executed.computation.DIVF"] == about(4000));
  CHECK(features["cycles.computation.DIVF"] == about(3000));
}

TEST_CASE("a walk down the columns has strides and a larger working set") {
  Estimates rows, columns;
  rows.mark(walk("[i][j]"));
  columns.mark(walk("[j][i]"));
  const Arguments flags = {"-fno-unroll-loops", "-fno-vectorize"};
  CodeFeatures along = rows.estimate(flags), down = columns.estimate(flags);
  CHECK(along["cpu.strided"] == 0);
  CHECK(down["cpu.strided"] == about(2 * 700 * 700));
  CHECK(along["cpu.into-l1"] == about(700 * 700 / 8.0));
  CHECK(down["cpu.into-l1"] == about(700 * 700));
}

} // namespace ct::test
