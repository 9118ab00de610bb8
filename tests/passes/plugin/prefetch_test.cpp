#include "tests/passes/plugin/sample.h"

using namespace ct;
using namespace ct::test;

namespace {

/// The functions of tables.c that prefetch under this choice.
std::string prefetching(const Sample &sample, llvm::StringRef choice) {
  const std::string text = sample.build(sample.request(choice), asText);
  std::string names;
  for (const char *name : {"multiplied", "scrambled", "divided", "indexed", "small", "single",
                           "sometimes", "untilZero"})
    if (has(definitionOf(name, text), "@llvm.prefetch"))
      names += name + std::string(" ");
  return names;
}

} // namespace

TEST_CASE("prefetches go to large tables whose next place the keys can tell") {
  const Sample sample("tables.c");
  CHECK(prefetching(sample, "prefetch-hashed=2") == "multiplied divided ");
  CHECK(prefetching(sample, "prefetch-indexed=8") == "indexed ");
}

TEST_CASE("looking ahead changes no result, and stops where the keys end") {
  const Sample sample("tables.c");
  sample.plain(asProgram);
  const std::string expected = sample.run();
  for (const char *choices :
       {"prefetch-hashed=1 prefetch-indexed=2", "prefetch-hashed=16 prefetch-indexed=32"}) {
    sample.build(sample.request(choices), asProgram);
    CHECK(sample.run() == expected);
    CHECK(sample.run({"valgrind", "-q", "--error-exitcode=9"}) == expected);
  }
}
