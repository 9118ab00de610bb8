#include "passes/ir/digest.h"
#include "tests/helpers/units.h"

namespace ct::test {
namespace {

struct Digests : Units {
  std::string digest(const std::string &name, llvm::StringRef source, const Arguments &flags = {}) {
    return codeDigest(*module(name, source, flags));
  }
  bool differ(llvm::StringRef one, llvm::StringRef other) {
    return digest("a.c", one) != digest("a.c", other);
  }
};

const std::string positionalC = R"(
  #include <assert.h>
  #define TEXT(x) #x
  #define LINE(x) TEXT(x)
  struct point { int x, y; };
  void report(int level, const char *file, int line), reversed(int, const char *), say(const char *);
  int sum(struct point *points, int n) {
    int scratch[n], total = 0;
    assert(n > 0);
    report(3, __FILE__, __LINE__);
    reversed(__LINE__, __FILE__);
    say("failed at " __FILE__ ":" LINE(__LINE__) ": sorry");
    __asm__ volatile("nop");
    while (1) { if (n-- == 0) break; total += scratch[n] = points[n].y; }
    return total;
  })";

const std::string positionalCxx = R"(
  #include <assert.h>
  struct Guard { Guard(); virtual ~Guard(); };
  template <typename F> int apply(F f) { assert(f(1)); Guard guard; return f(2); }
  int use(int n) {
    struct { int a; } unnamed = {n};
    #pragma clang loop unroll_count(2) vectorize(enable)
    for (int i = 0; i < n; ++i) unnamed.a += apply([&](int x) { return x + n; });
    return unnamed.a;
  })";

} // namespace

TEST_CASE_FIXTURE(Digests, "the digest survives comments, moves, debug info and bitcode flags") {
  CHECK(digest("a.c", positionalC, {"-flto"}) == digest("a.c", positionalC));
  for (const auto &[name, source] : {std::pair{std::string("a.c"), positionalC},
                                     std::pair{std::string("a.cpp"), positionalCxx}}) {
    CAPTURE(name);
    const std::string original = digest(name, source);
    CHECK(original.size() == 64);
    CHECK(digest(name, "// a comment\n\n" + source) == original);
    CHECK(digest("moved/far/" + name, source) == original);
    CHECK(digest(name, source, {"-g"}) == original);
    CHECK(digest(name, source, {"-fno-discard-value-names"}) == original);
  }
}

TEST_CASE_FIXTURE(Digests, "a folder with a space in its name keeps the digest") {
  const char *source = "void note(const char *, int); void f(void) { note(__FILE__, __LINE__); }";
  CHECK(digest("a.c", source) == digest("my code/a.c", std::string("\n") + source));
}

TEST_CASE_FIXTURE(Digests, "the digest sees every change to the code") {
  CHECK(differ("int t[] = {1, 2};", "int t[] = {1, 3};"));
  CHECK(differ("int f(int (*a)[8]) { return a[1][0]; }", "int f(int (*a)[9]) { return a[1][0]; }"));
  CHECK(differ("int f(int *p) { return *p; }", "int f(volatile int *p) { return *p; }"));
  CHECK(differ("void f(void) {}", "__attribute__((noinline)) void f(void) {}"));
  CHECK(differ("char *s = \"in/a.txt\";", "char *s = \"out/a.txt\";"));
  CHECK(differ("void g(int, char *, int); void f(void) { g(1, __FILE__, __LINE__); }",
               "void g(int, char *, int); void f(void) { g(2, __FILE__, __LINE__); }"));
  CHECK(differ("#include <assert.h>\nvoid f(int n) { assert(n > 1); }",
               "#include <assert.h>\nvoid f(int n) { assert(n > 2); }"));
#ifdef __x86_64__
  CHECK(digest("a.c", "void f(void) {}") != digest("a.c", "void f(void) {}", {"-march=x86-64-v3"}));
#endif
}

TEST_CASE_FIXTURE(Digests, "taking the digest leaves the module alone") {
  const auto unit = module("a.c", positionalC, {"-g"});
  std::string before, after;
  llvm::raw_string_ostream(before) << *unit;
  codeDigest(*unit);
  llvm::raw_string_ostream(after) << *unit;
  CHECK(before == after);
}

} // namespace ct::test
