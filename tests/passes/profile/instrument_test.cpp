#include "tests/helpers/units.h"

namespace ct::test {

TEST_CASE_FIXTURE(Units, "C that links only when optimised links when counted") {
  const UnitProfile unit = profileProgram("a.c", R"(
    #include <setjmp.h>
    #include <stdlib.h>
    #include <string.h>
    inline int undefinedElsewhere(int x) { return x + 1; }
    extern inline __attribute__((gnu_inline, always_inline)) int forced(int x) { return x; }
    void impossible(void) __attribute__((error("not optimised away")));
    static inline void check(int size) { if (size > 8) impossible(); }
    static jmp_buf back;
    int main(int argc, char **argv) {
      char text[8];
      check(sizeof text);
      memcpy(text, "41", argc + 2);
      int stage = 0;
      if (!setjmp(back)) { stage = 1; longjmp(back, 1); }
      return forced(undefinedElsewhere(atoi(text))) + stage != 43;
    })",
                                          {"-D_FORTIFY_SOURCE=2", "-g"});
  CHECK(callsOf(unit, "undefinedElsewhere") == 1);
  CHECK(callsOf(unit, "forced") == 1);
}

TEST_CASE_FIXTURE(Units, "each unit counts its own calls to a shared inline function") {
  const std::string header = R"(extern "C" inline int next() { static int n; return ++n; })";
  link({counted("a.cpp", header + "int (*viaA)() = next; int a() { next(); return viaA(); }"),
        counted("b.cpp", header + R"(
          extern int a(), (*viaA)();
          int main() { a(); next(); next(); return next() != 5 || viaA != next; })")});
  runApp();
  CHECK(callsOf(profile("a.cpp"), "next") == 2);
  CHECK(callsOf(profile("b.cpp"), "next") == 3);
}

TEST_CASE_FIXTURE(Units, "extern templates, exceptions and static constructors are counted") {
  const UnitProfile unit = profileProgram("a.cpp", R"(
    #include <string>
    std::string text(1000, 'x');
    extern "C" int check(int sum) { if (sum > 0) throw sum; return 1; }
    int main() {
      int sum = 0;
      for (size_t i = 0; i < text.size(); ++i) sum += text[i];
      try { return check(sum); } catch (int thrown) { return thrown != 1000 * 'x'; }
    })");
  CHECK(callsOf(unit, "check") == 1);
  CHECK(callsOf(unit, "_GLOBAL__sub_I_a.cpp") == 1);
  const FunctionProfile &hottest = unit.functions.at(0);
  CHECK(hottest.name == "main");
  CHECK(hottest.loops.at(0).meanTrips == 1000);
  CHECK(hottest.callsMade < 10);
}

} // namespace ct::test
