#include "passes/recipe/catalogue.h"
#include "tests/passes/plugin/sample.h"

using namespace ct;
using namespace ct::test;

TEST_CASE("a clone gives the same bits, here and on older CPUs") {
  for (const char *name : {"program.c", "library.cpp"}) {
    Sample sample(name, {"-g", "-DKERNEL=0"});
    sample.plain(asProgram);
    std::string expected = sample.run();
    for (const char *choices : {"clone=avx2", "clone=avx512"}) {
      CAPTURE(choices);
      sample.build(sample.request(choices), asProgram);
      CHECK(sample.run() == expected);
      CHECK(sample.run({"qemu-x86_64", "-cpu", "core2duo"}) == expected);
    }
  }
}

TEST_CASE("the clone runs exactly when the CPU has its level and the request allows it") {
  Folder folder;
  // A clone is placed after the other functions, and this one can tell where it is.
  Sample sample(folder.write("where.c", R"(
    int printf(const char *, ...);
    int main(void);
    __attribute__((noinline)) unsigned long here(void) {
      unsigned long address;
      __asm__ volatile("lea 0(%%rip), %0" : "=r"(address));
      return address;
    }
    int main(void) { printf(here() > (unsigned long)main ? "clone" : "original"); }
  )"));
  for (const char *level : {"avx2", "avx512"}) {
    Request request{{sample.bound({{"clone", level, "here"}})}};
    sample.build(request, asProgram);
    CHECK(sample.run() == (runsOnThisCpu(*findEntry("clone"), level) ? "clone" : "original"));
    for (const char *cpu : {"core2duo", "max,-avx512f,-bmi2", "max,-xsave"})
      CHECK(sample.run({"qemu-x86_64", "-cpu", cpu}) == "original");
    request.pretendOldCpu = true;
    sample.build(request, asProgram);
    CHECK(sample.run() == "original");
  }
}

TEST_CASE("pretending to be an old CPU changes one byte") {
  Sample sample("loops.c");
  Request request = sample.request("clone=avx2");
  std::string real = sample.build(request);
  request.pretendOldCpu = true;
  std::string pretended = sample.build(request);
  REQUIRE(real.size() == pretended.size());
  CHECK(llvm::count_if(llvm::zip(real, pretended), [](auto b) { return get<0>(b) != get<1>(b); }) ==
        1);
}

TEST_CASE("late choices go to the clone alone") {
  Sample sample("loops.c");
  std::string text = sample.build(sample.request("clone=avx2 vector-width=16"), asText);
  CHECK(has(definitionOf("scale.avx2", text), "<16 x float>"));
  CHECK(has(definitionOf("scale", text), "<4 x float>"));
  CHECK_FALSE(has(definitionOf("scale", text), "<16 x float>"));
}

TEST_CASE("no clone is made where the flags rule it out or make it pointless") {
  for (const char *flag : {"-ffast-math", "-ffp-contract=fast", "-mno-avx", "-march=x86-64-v3",
                           "--target=aarch64-linux-gnu"}) {
    CAPTURE(flag);
    Sample sample("nests.c", {flag});
    CHECK_FALSE(has(sample.build(sample.request("clone=avx2"), asText), "product.avx2"));
  }
}

TEST_CASE("no clone is made of a function that a copy would break") {
  Folder folder;
  Sample sample(folder.write("odd.c", R"(
    typedef float Wide __attribute__((vector_size(32)));
    Wide make(void);
    int variadic(int n, ...) { return n; }
    Wide returnsWide(float x) { return (Wide){x}; }
    float callsWide(void) { return make()[0]; }
    void *whoCalled(void) { return __builtin_return_address(0); }
    int jumps(int n) { static void *to[] = {&&a, &&b}; goto *to[n]; a: return 1; b: return 5; }
    int ordinary(int n) { return n + 1; }
  )"),
                {"-Wno-psabi"});
  std::string text = sample.build(sample.request("clone=avx2"), asText);
  for (std::string name : {"variadic", "returnsWide", "callsWide", "whoCalled", "jumps"})
    CHECK_MESSAGE(definitionOf(name + ".avx2", text).empty(), name);
  CHECK_FALSE(definitionOf("ordinary.avx2", text).empty());
}
