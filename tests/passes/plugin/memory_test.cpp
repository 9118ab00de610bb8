#include "tests/passes/plugin/sample.h"

using namespace ct;
using namespace ct::test;

namespace {

/// The functions of tables.c that prefetch under this choice.
std::string prefetching(const Sample &sample, llvm::StringRef choice) {
  const std::string text = sample.build(sample.request(choice), asText);
  std::string names;
  for (const char *name :
       {"multiplied", "scrambled", "divided", "indexed", "small", "chained", "field"})
    if (has(definitionOf(name, text), "@llvm.prefetch"))
      names += name + std::string(" ");
  return names;
}

} // namespace

TEST_CASE("prefetches go to large tables whose next place the keys can tell") {
  const Sample sample("tables.c");
  CHECK(prefetching(sample, "prefetch-hashed=2") == "multiplied scrambled divided ");
  CHECK(prefetching(sample, "prefetch-indexed=8") == "indexed ");
}

TEST_CASE("looking ahead changes no result, and stops at the page where the keys end") {
  const Sample sample("tables.c");
  sample.plain(asProgram);
  const std::string expected = sample.run();
  for (const char *choices :
       {"prefetch-hashed=1 prefetch-indexed=2", "prefetch-hashed=16 prefetch-indexed=32"}) {
    sample.build(sample.request(choices), asProgram);
    CHECK(sample.run() == expected);
  }
}

TEST_CASE("large blocks ask for huge pages, with the same contents, failures and errno") {
  const Sample sample("blocks.cpp");
  sample.plain(asProgram);
  const std::string expected = sample.run();
  sample.build(sample.request("huge-pages=on"), asProgram);
  CHECK(sample.run() == expected);
  const bool kernelHasThem = isDirectory("/sys/kernel/mm/transparent_hugepage");
  CHECK(sample.run({"sh", "-c", "\"$0\" advice"}) ==
        (kernelHasThem ? "realloc malloc calloc memalign array new " : ""));
}

TEST_CASE("an allocator that the flags call the program's own is left alone") {
  const Folder folder;
  const Sample sample(
      folder.write("own.c",
                   "void *malloc(unsigned long);\nvoid *get(long n) { return malloc(n); }\n"),
      {"-fno-builtin"});
  CHECK((sample.build("huge-pages=on") == sample.plain()));
}
