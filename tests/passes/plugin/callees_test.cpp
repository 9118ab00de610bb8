#include "tests/passes/plugin/sample.h"

using namespace ct::test;

TEST_CASE("the likely target of a pointer is inlined, and any other is still called") {
  const Sample sample("pointers.c");
  const std::string apply =
      definitionOf("apply", sample.build(sample.request("profile=on likely-callees=on"), asText));
  CHECK(has(apply, ", @twice"));
  CHECK(has(apply, "shl "));
  CHECK(has(apply, "call i32 %"));
}
