#include "tests/passes/plugin/sample.h"

#include <llvm/Support/MD5.h>

using namespace ct::test;

TEST_CASE("the usual target and size get code of their own, and any other still works") {
  const Sample sample("pointers.c");
  ct::Request request = sample.request("profile=on");
  request.boundRecipes[0].values = {{"apply", {0, llvm::MD5Hash("pointers.c;twice"), 900}},
                                    {"copy", {0, 16, 1000, 7, 1, 1, 5}}};
  const std::string text = sample.build(request, asText);
  CHECK(has(definitionOf("apply", text), ", @twice"));
  CHECK(has(definitionOf("apply", text), "shl "));
  CHECK(has(definitionOf("apply", text), "call i32 %"));
  CHECK(has(definitionOf("copy", text), "i64 16, i1 false"));
  CHECK(has(definitionOf("copy", text), "i64 %2, i1 false"));
}
