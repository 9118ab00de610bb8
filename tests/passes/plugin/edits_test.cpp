#include "tests/passes/plugin/sample.h"

#include <llvm/ADT/StringExtras.h>

using namespace ct;
using namespace ct::test;

namespace {

const std::string nestWithCallees = R"(
  enum { N = 70 };
  unsigned a[N][N], b[N][N], c[N][N];
  int puts(const char *);
  static unsigned weight(void) { return 3; }
  __attribute__((noinline)) void complain(void) { puts("no data"); }
  static void product(void) {
    if (!a[0][0])
      complain();
    for (int i = 0; i < N; ++i)
      for (int j = 0; j < N; ++j)
        for (int k = 0; k < N; ++k)
          c[i][j] += weight() * a[i][k] * b[k][j];
  }
  int main(void) { puts("version 1"); product(); })";

/// The optimised IR after the edit, under a tuning from before it.
std::string afterEdit(const Recipe &recipe, llvm::StringRef from, llvm::StringRef to) {
  const Folder folder;
  const Sample before(folder.write("before.c", nestWithCallees));
  const Sample after(folder.write("after.c", llvm::join(llvm::split(nestWithCallees, from), to)),
                     {"-fno-discard-value-names"});
  return after.build(before.carriedTo(after, {before.bound(recipe)}), asText);
}

} // namespace

TEST_CASE("our own transformations apply only to verified code, with what is inlined into it") {
  const Recipe recipe = {{"polly", "on", "product"}, {"align", "64", "product"}};
  const auto isReordered = [&](llvm::StringRef from, llvm::StringRef to) {
    const std::string text = afterEdit(recipe, from, to);
    CHECK(has(text, " align 64 {"));
    CHECK_FALSE(has(text, "profile-sample-accurate"));
    return has(text, "polly.");
  };
  CHECK(isReordered("no data", "no input"));
  CHECK(isReordered("version 1", "version 2"));
  CHECK_FALSE(isReordered("+= weight", "-= weight"));
  CHECK_FALSE(isReordered("return 3", "return 5"));
}

TEST_CASE("edited code gets clang's own pipeline, and no pass of a recipe") {
  for (const Recipe &recipe : {Recipe{{"pipeline", "replace"}, {"pass.sroa", "early"}},
                               Recipe{{"pass.loop-unroll", "last", "product"}}})
    CHECK(definitionOf("main", afterEdit(recipe, "N = 70", "N = 71")).size() ==
          definitionOf("main", afterEdit({}, "N = 70", "N = 71")).size());
}
