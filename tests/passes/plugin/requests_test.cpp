#include "tests/passes/plugin/sample.h"

using namespace ct;
using namespace ct::test;

TEST_CASE("an empty recipe or a digest of other code gives clang's own object") {
  const std::pair<const char *, Arguments> cases[] = {{"branches.c", {}},
                                                      {"loops.c", {"-g"}},
                                                      {"loops.c", {"-O2", "-flto=thin"}},
                                                      {"library.cpp", {"-g", "-fPIC"}}};
  for (const auto &[name, flags] : cases) {
    Sample sample(name, flags);
    std::string plain = sample.plain();
    CHECK((sample.build("") == plain));
    Request stale = sample.request("pipeline=replace lsr=off clone=avx2");
    stale.boundRecipes[0].digest = "0123";
    CHECK((sample.build(stale) == plain));
  }
}

TEST_CASE("the first recipe with the unit's digest is applied, and each compile appends a reply") {
  Sample sample("loops.c");
  Request request{{{"0123"}, sample.bound(sample.everywhere("unroll=2")), sample.bound({})},
                  sample.folder / "replies"};
  CHECK((sample.build(request) == sample.build("unroll=2")));
  request.boundRecipes.resize(1);
  sample.build(request);

  std::string replies = sample.folder.read("replies");
  auto [first, second] = llvm::StringRef(replies).split('\n');
  Reply applied = must(llvm::json::parse<Reply>(first));
  CHECK(applied.bound == 1);
  CHECK(applied.source.ends_with("samples/loops.c"));
  CHECK(must(llvm::json::parse<Reply>(second)).bound == -1);
}

TEST_CASE("the same request gives the same object") {
  Sample sample("stages.c");
  const char *choices = "profile=on clone=avx512 polly=on polly.cluster=on inline-callees=600";
  CHECK((sample.build(choices) == sample.build(choices)));
}

TEST_CASE("an option that the user gave wins") {
  Sample sample("loops.c", {"-mllvm", "-unroll-threshold=300"});
  CHECK((sample.build("unroll-threshold=50") == sample.plain()));
}

TEST_CASE("a request that cannot be read fails the compile") {
  Sample sample("nests.c");
  Completion completion = sample.compile({{sample.bound({{"unroll", "3", "product", 0}})}}, {"-c"});
  CHECK_FALSE(completion.succeeded());
  CHECK(has(completion.output, "error: clang-tune refuses the recipe: not a value of this entry"));
}

TEST_CASE("a recipe that grows a stack frame too much is refused") {
  Folder folder;
  Sample sample(folder.write("frame.c",
                             "void big(int i) { volatile char buffer[1 << 20]; buffer[i] = 1; }\n"
                             "void caller(int i) { big(i); }\n"));
  Completion completion = sample.compile(sample.request("inline=always"), {"-c"});
  CHECK_FALSE(completion.succeeded());
  CHECK(has(completion.output, "the stack frame of caller would grow by 1024 KB"));
  // What clang inlines by itself is not the recipe's doing.
  CHECK_FALSE(sample.build("align=64").empty());
}

TEST_CASE("hints that cannot be followed cause no warning, but the user's own still do") {
  CHECK_FALSE(Sample("branches.c", {"-g"}).build("vector-width=8 predicated-tail=on").empty());

  Folder folder;
  Sample sample(folder.write("pragma.c", "void use(int);\n"
                                         "void f(int n) {\n"
                                         "#pragma clang loop vectorize(enable)\n"
                                         "  for (int i = 0; i < n; ++i) use(i);\n"
                                         "}\n"));
  CHECK(has(sample.compile(sample.request("align=64"), {"-c"}).output, "loop not vectorized"));
}

TEST_CASE("no mark, and no hint that allows reordering, is left in bitcode for the linker") {
  Sample sample("loops.c", {"-flto=thin"});
  std::string text = sample.build(sample.request("vector-width=8 unroll=2"), asText);
  CHECK(has(text, "llvm.loop.unroll.count"));
  CHECK_FALSE(has(text, "llvm.loop.vectorize.width"));
  CHECK_FALSE(has(text, "\"clang-tune"));
}
