#include "tests/helpers/units.h"

#include <set>

namespace ct::test {
namespace {

using Names = std::set<std::string>;

Names namesOf(const UnitProfile &profile) {
  Names names;
  for (const FunctionProfile &function : profile.functions)
    names.insert(function.name);
  return names;
}

} // namespace

TEST_CASE_FIXTURE(Units, "a loop nest has the counts worked out by hand") {
  const UnitProfile unit = profileProgram("a.c", R"(
    double a[4][5];
    int main(void) {
      int i, j;
      for (i = 0; i < 4; ++i)
        for (j = 0; j < 5; ++j)
          a[i][j] = a[i][j] / 3;
    })");
  // Entry; outer test and body; inner test, body, step and end; outer step and end; both tests.
  CHECK(unit.counts.at("main") == std::vector<uint64_t>{1, 5, 4, 24, 20, 20, 4, 4, 1, 4, 20});

  // The inner test has 2 instructions, the body 12 and the step 2.
  const double inner = 24 * 2 + 20 * 12 + 20 * 2;
  const std::map<std::string, double> expected = {{"LD_INS", 20},
                                                  {"SR_INS", 20},
                                                  {"BR_CN", 29},
                                                  {"BR_TKN", 24},
                                                  {"BR_NTK", 5},
                                                  {"BR_UCN", 53},
                                                  {"BR_INS", 82},
                                                  {"FP_INS", 20},
                                                  {"FDV_INS", 20},
                                                  {"DP_OPS", 20},
                                                  {"FP_OPS", 20},
                                                  {"LOOP_ENTRIES", 5},
                                                  {"LOOP_ITERATIONS", 24},
                                                  {"LOOP_DEPTH2_INS", inner},
                                                  {"LOOP_STRAIGHT_INS", inner},
                                                  {"TOT_INS", inner + 28}};
  for (const auto &[name, count] : unit.counters) {
    CAPTURE(name);
    CHECK(count == (expected.contains(name) ? expected.at(name) : 0));
  }

  const std::vector<LoopProfile> &loops = unit.functions.at(0).loops;
  REQUIRE(loops.size() == 2);
  CHECK(loops[0].height == 2);
  CHECK(loops[0].meanTrips == 4);
  CHECK(loops[1].index == 1);
  CHECK(loops[1].meanTrips == 5);
  // The body: 4 index steps, a load, a store and a division of 15.
  CHECK(loops[1].cost == 24 * 2 + 20 * 21 + 20);
  CHECK(loops[0].cost == loops[1].cost + 5 * 2 + 4);
}

TEST_CASE_FIXTURE(Units, "counters tell integer, pointer and branchy work apart") {
  const UnitProfile unit = profileProgram("a.c", R"(
    typedef float Floats __attribute__((vector_size(16)));
    unsigned char order[12]; int table[256], out; Floats v;
    static void nothing(void) {}
    void (*hook)(void) = nothing;
    int main(void) {
      int i = 0;
      do {
        if (i % 4 == 0) hook();
        switch (i) { case 1: out = i << 2; }
        out = table[order[i]] * i;
      } while (++i < 12);
      v = v + v;
    })");
  const std::map<std::string, double> expected = {
      {"BR_UNUSUAL", 3},       {"BR_MULTIWAY", 12}, {"CALL_INDIRECT", 3}, {"CALL_INS", 3},
      {"INT_DIV", 12},         {"INT_MUL", 12},     {"INT_BITS", 1},      {"MEM_BYTE", 12},
      {"LD_DEPENDENT", 12},    {"SP_OPS", 4},       {"VEC_INS", 4},       {"LOOP_ITERATIONS", 12},
      {"LOOP_STRAIGHT_INS", 0}};
  for (const auto &[name, count] : expected) {
    CAPTURE(name);
    CHECK(unit.counters.at(name) == count);
  }
  CHECK(unit.functions.at(0).hardBranches == 3);
  CHECK(unit.functions.at(0).callsMade == 3);
}

TEST_CASE_FIXTURE(Units, "light callees are absorbed, and others keep their cost") {
  link({counted("a.c", R"(
          int g;
          static int leaf(int x) { return x / g; }
          static int light(int x) { return leaf(x); }
          static void heavy(void) { for (int i = 0; i < 100; ++i) g += g / 7; }
          static int recursive(int n) { return n ? recursive(n - 1) : 0; }
          __attribute__((noinline)) static void pinned(void) {}
          static void pointed(void) {}
          void (*pointer)(void) = pointed;
          void exported(void) {}
          void onlyHere(void) {}
          void loop(void) { for (int i = 0; i < 10; ++i) light(i); }
          void work(void) { g = 1; heavy(); recursive(2); pinned(); pointed(); pointer();
                            exported(); onlyHere(); })"),
        counted("main.c", "void work(void), loop(void), exported(void);"
                          "int main(void) { work(); loop(); exported(); }")});
  runApp();
  const UnitProfile unit = profile("a.c");
  CHECK(namesOf(unit) ==
        Names{"heavy", "recursive", "pinned", "pointed", "exported", "loop", "work"});
  CHECK(callsOf(unit, "leaf") == 10);
  CHECK(unit.functions.at(0).name == "heavy");
  const FunctionProfile &loop = unit.functions.at(1);
  CHECK(loop.name == "loop");
  CHECK(loop.callsMade == 0);
  CHECK(loop.loops.at(0).cost == 11 * 2 + 10 * (1 + 1 + 15));
}

TEST_CASE_FIXTURE(Units, "what no caller in the unit explains stays with an absorbed function") {
  const std::string header = R"(extern "C" { extern int g; inline void bump() { g /= g; } })";
  link({counted("a.cpp", header + R"(int g = 1; extern "C" void a() { bump(); bump(); bump(); })"),
        counted("main.c", "void a(void), bump(void); int main(void) { a(); bump(); }"),
        counted("b.cpp", header + "void (*address)() = bump;")});
  runApp();
  const double costPerCall = 3 + 15;
  // The linker keeps the copy in b.cpp, since a.cpp needs only its private one.
  CHECK(namesOf(profile("a.cpp")) == Names{"a"});
  CHECK(profile("a.cpp").functions.at(0).cost == 3 * costPerCall);
  CHECK(profile("b.cpp").functions.at(0).cost == costPerCall);

  const UnitProfile mixed = profileProgram("c.c", R"(
    int g = 1;
    static void bump(void) { g /= g; }
    void (*address)(void) = bump;
    int main(void) { for (int i = 0; i < 15; ++i) bump(); address(); })");
  CHECK(mixed.functions.at(1).name == "bump");
  CHECK(mixed.functions.at(1).cost == costPerCall);
}

TEST_CASE_FIXTURE(Units, "a unit that never ran has the same counters, all zero") {
  link({counted("idle.c", "void idle(void) {}"), counted("data.c", "int data = 1;"),
        counted("main.c", "int main(void) {}")});
  runApp();
  for (const char *name : {"idle.c", "data.c"}) {
    const UnitProfile unit = profile(name);
    CHECK(unit.digest.empty());
    CHECK(unit.functions.empty());
    CHECK(unit.counters.at("TOT_INS") == 0);
    CHECK(unit.counters.size() == profile("main.c").counters.size());
  }
}

TEST_CASE_FIXTURE(Units, "counts or bitcode that do not fit are an error") {
  frontEnd("a.c", "int main(void) {}", {});
  const auto message = [&] {
    return messageOf(readUnitProfile(bitcodePath("a.c"), countsPath("a.c")));
  };
  write("a.c.counts", "sixteen letters.");
  CHECK(llvm::StringRef(message()).contains("has 2 counters"));
  write("a.c.counts", "short");
  CHECK(llvm::StringRef(message()).contains("ends within a counter"));
  CHECK(
      llvm::StringRef(llvm::toString(instrumentUnit(*this / "a.c", *this / "out", "counts", false)))
          .contains("a.c"));
}

} // namespace ct::test
