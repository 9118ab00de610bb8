// A recipe is confirmed on one workload, and must hold on all others.

#include "tests/passes/plugin/sample.h"

#include <llvm/ADT/StringExtras.h>

using namespace ct;
using namespace ct::test;

namespace {

struct Program {
  explicit Program(const std::string &source, Arguments flags = {})
      : sample(folder.write(
                   "program.c",
                   "int printf(const char *, ...);\n#define KEPT __attribute__((noinline))\n" +
                       source),
               std::move(flags)) {}

  std::string plainOutput() const {
    sample.plain(asProgram);
    return sample.run();
  }
  std::string outputWith(const Request &request) const {
    sample.build(request, asProgram);
    return sample.run();
  }
  std::string outputWith(llvm::StringRef choices) const {
    return outputWith(sample.request(choices));
  }

  Folder folder;
  Sample sample;
};

} // namespace

TEST_CASE("a blocked nest is right for the extreme values of its parameters") {
  const Program program(R"(
    int a[200][200], b[200][200];
    KEPT void band(long n, long lower) {
      for (long column = 0; column < n; column++)
        for (long row = 0; row < n; row++)
          if (row - column <= lower) a[row][column] += b[row][column] + 1;
    }
    volatile long limits[] = {3, __LONG_MAX__, -__LONG_MAX__ - 1, __LONG_MAX__ - 99, 1L << 32};
    int main(void) {
      for (int i = 0; i < 5; ++i) {
        band(200, limits[i]);
        printf("%d %d\n", a[199][0], a[0][199]);
      }
    })");
  const Request request{{program.sample.bound({{"polly", "on", "band"}})}};
  CHECK((program.sample.build(request) != program.sample.plain()));
  CHECK(program.outputWith(request) == "0 1\n1 2\n1 2\n2 3\n3 4\n");
}

TEST_CASE("forced inlining puts no buffer into a recursion") {
  const Program program(R"(
    unsigned leaf(unsigned x, unsigned n) {
      unsigned buffer[4096];
      for (unsigned i = 0; i < n; i++) buffer[i] = (x + i) * 2654435761u % 1021;
      return buffer[x % n];
    }
    unsigned between(unsigned x, unsigned n) { return leaf(x, n) + 1; }
    volatile unsigned count = 16;
    unsigned walk(unsigned depth) { return depth ? 3 * between(walk(depth - 1), count) : 1; }
    int main(void) { printf("%u\n", walk(20000)); })");
  CHECK(program.outputWith("inline=always inline-callees=2500 profile=on") ==
        program.plainOutput());
}

TEST_CASE("a sum that a pragma lets be reordered keeps clang's order") {
  const Program program(R"(
    float a[2048];
    KEPT float sum(int n) {
      float total = 0;
      #pragma clang loop vectorize(enable)
      for (int i = 0; i < n; i++) total += a[i];
      return total;
    }
    int main(void) {
      for (int i = 0; i < 2048; i++) a[i] = 0.1f * i;
      printf("%a\n", sum(2048));
    })");
  const std::string expected = program.plainOutput();
  for (const char *choices : {"clone=avx2", "vector-width=16", "vector-interleave=8", "unroll=2"})
    CHECK_MESSAGE(program.outputWith(choices) == expected, std::string(choices));
}

TEST_CASE("a multiply-add is folded as clang folds it, or if it is pinned, not at all") {
  const Program known("static double f(double x) { return x * 0.7 - 0.7 * x; }\n"
                      "int main(void) { printf(\"%a\\n\", f(0.1)); }");
  const std::string folded = known.plainOutput();
  CHECK(folded != "0x0p+0\n");
  Request request = known.sample.request("inline=never pipeline=replace");
  CHECK(known.outputWith(request) == folded);
  request = known.sample.request("inline=always");
  request.boundRecipes[0].pinsArithmetic = true;
  CHECK(known.outputWith(request) == "0x0p+0\n");
}

TEST_CASE("inlining stays clang's where it decides whether a multiply-add is fused") {
  const Program program(
      "double cross(double x) { return x * x - x; }\n"
      "__attribute__((target(\"fma\"))) double wide(double x) { return cross(x); }");
  Request request = program.sample.request("inline=never");
  CHECK((program.sample.build(request) == program.sample.plain()));
  request.boundRecipes[0].pinsArithmetic = true;
  CHECK(!program.sample.compile(request, {"-c"}).succeeded());
}

TEST_CASE("the linker inlines no multiply-add into a clone") {
  const Program program("double cross(double);\ndouble caller(double *x) { return cross(*x) + 1; }",
                        {"-flto=thin"});
  const std::string text = program.sample.build(program.sample.request("clone=avx2"), asText);
  const std::string group = llvm::StringRef(definitionOf("caller.avx2", text))
                                .split("@cross(")
                                .second.split('\n')
                                .first.split('#')
                                .second.take_while(llvm::isDigit)
                                .str();
  CHECK(llvm::StringRef(text)
            .split("attributes #" + group + " = ")
            .second.split('\n')
            .first.contains("noinline"));
}

TEST_CASE("a loop with a pragma takes no hint") {
  const Program program(
      "void f(int *a, int n) {\n#pragma unroll 2\nfor (int i = 0; i < n; ++i) a[i] = a[i] / n; }");
  CHECK((program.sample.build("unroll=8 vector-width=2") == program.sample.plain()));
}

TEST_CASE("short loops run clang's code, and long ones the copy") {
  // A copy is placed after the other functions.
  const Program program(R"(
    int main(void);
    KEPT unsigned long where(int n) {
      unsigned long address = 0;
      for (int i = 0; i < n; ++i) __asm__ volatile("lea 0(%%rip), %0" : "=r"(address));
      return address;
    }
    volatile int sizes[] = {1, 4, 5, 15, 16, 1000};
    int main(void) { for (int i = 0; i < 6; ++i) printf(where(sizes[i]) > (unsigned long)main ? "c" : "o"); })");
  for (const auto &[trips, expected] : {std::pair(uint64_t{10}, "oocccc"), {1000, "oooocc"}}) {
    BoundRecipe bound = program.sample.bound({{"polly", "on", "where"}});
    bound.counts["where"] = {1, trips + 1, 1, trips, trips, 1, trips};
    CHECK(program.outputWith(Request{{bound}}) == expected);
  }
}

TEST_CASE("a select stays only where it costs little if the branch turns out predictable") {
  const Program program(R"(
    unsigned long costly(const unsigned char *x, long n, unsigned long s) {
      _Pragma("nounroll") for (long i = 0; i < n; i++)
        if (x[i] & 128) s = ((s * s >> 3) * 0x9e3779b97f4a7c15 ^ s >> 9) * 31 + x[i];
        else s += x[i];
      return s;
    }
    int cheap(const short *in, char *out, long n, int step, int guess) {
      for (long i = 0; i < n; i++) {
        int difference = in[i] - guess, code = 0, change = step >> 3;
        if (difference >= step) code = 4, difference -= step, change += step;
        if (difference >= step >> 1) code |= 2, difference -= step >> 1, change += step >> 1;
        if (difference >= step >> 2) code |= 1, change += step >> 2;
        guess += change, step = (step + code) & 1023, out[i] = code;
      }
      return guess;
    })");
  for (const char *choices : {"conditions=select", "speculation-threshold=16 cmov-to-branch=off"}) {
    const std::string text = program.sample.build(program.sample.request(choices), asText);
    CHECK(!has(definitionOf("costly", text), "= select i1"));
    CHECK(llvm::StringRef(definitionOf("cheap", text)).count("= select i1") >= 5);
  }
}

TEST_CASE("a recipe that names a retired entry builds without it") {
  const Sample sample("nests.c");
  CHECK((sample.build(Request{{sample.bound({{"polly.stripmine", "4", "product"},
                                             {"vectorize-in-order", "on"},
                                             {"polly", "on", "product"}})}}) ==
         sample.build("polly=on")));
}
