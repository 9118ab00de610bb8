#include "tests/passes/plugin/sample.h"

using namespace ct;
using namespace ct::test;

namespace {

const char *const twoCallers = R"(
double a[200][200];
static inline void columns(int n) {
  for (int j = 0; j < 200; ++j)
    for (int i = 0; i < 200; ++i)
      a[i][j] += n;
  a[1][0] *= 3, a[1][1] *= 5;
}
void hot(int n) { columns(n); }
void cold(int n) { columns(n + 1); }
)";

/// The function's machine code, without the labels, whose numbers depend on other functions.
std::string assemblyOf(llvm::StringRef function, llvm::StringRef text) {
  std::string code;
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(("\n" + function + ":").str()).second.split(".cfi_endproc").first.split(lines, '\n');
  for (llvm::StringRef line : lines)
    code += line.split(".L").first.split('#').first.rtrim();
  return code;
}

} // namespace

TEST_CASE("choices follow inlined code into the callers that ran, and only those") {
  Folder folder;
  Sample sample(folder.write("callers.c", twoCallers), {"-fno-slp-vectorize"});
  std::string plain = sample.plain({"-S"});
  REQUIRE_FALSE(assemblyOf("cold", plain).empty());

  for (const Choice &choice : Recipe{{"polly", "on", "columns"},
                                     {"clone", "avx2", "columns"},
                                     {"unroll", "1", "columns", 1},
                                     {"pass.slp-vectorizer", "last"}}) {
    CAPTURE(choice.entry);
    BoundRecipe bound = sample.bound({choice});
    bound.counts.erase("cold");
    std::string tuned = sample.build(Request{{bound}}, {"-S"});
    CHECK(assemblyOf("hot", tuned) != assemblyOf("hot", plain));
    CHECK(assemblyOf("cold", tuned) == assemblyOf("cold", plain));
  }
}

TEST_CASE("a chosen function that did not run gets nothing from outside clang's pipeline") {
  Sample sample("nests.c");
  Request request = sample.request("polly=on clone=avx2");
  request.boundRecipes[0].counts.clear();
  CHECK((sample.build(request) == sample.plain()));
}

TEST_CASE("a host's own choice wins over that of the code inlined into it") {
  Folder folder;
  Sample sample(folder.write("callers.c", twoCallers));
  std::string text = sample.build(
      Request{{sample.bound({{"clone", "avx2", "columns"}, {"clone", "avx512", "hot"}})}}, asText);
  CHECK(has(text, "@hot.avx512("));
  CHECK_FALSE(has(text, "@hot.avx2("));
  CHECK(has(text, "@cold.avx2("));
}

TEST_CASE("a chosen template gets a copy that the linker cannot replace") {
  Sample sample("library.cpp");
  CHECK(has(sample.plain(asText), "define linkonce_odr dso_local void @_Z6scaled"));
  Request request = sample.request("unroll=2");
  request.boundRecipes[0].pinsArithmetic = true;
  std::string text = sample.build(request, asText);
  CHECK_FALSE(has(text, "define linkonce_odr dso_local void @_Z6scaled"));
  CHECK(has(text, "@_Z6scaled"));
}

TEST_CASE("a function whose counts all went to the callers that inlined it is still vectorised") {
  const Folder folder;
  const Sample sample(folder.write("spent.c", R"(
    void fill(int *a, int n) { for (int i = 0; i < n; ++i) a[i] += i; }
    void caller(int *a, int n) { fill(a, n); }
  )"));
  Request request = sample.request("profile=on");
  request.boundRecipes[0].counts["caller"] = {1000000};
  request.boundRecipes[0].counts["fill"] = {1, 101, 1, 100, 100, 1, 100};
  const auto isVectorised = [&](Arguments flags) {
    llvm::append_range(flags, asText);
    return has(definitionOf("fill", sample.build(request, flags)), "x i32>");
  };
  CHECK(isVectorised({}));
  CHECK_FALSE(isVectorised({"-mllvm", "-pgso=true"}));
}
