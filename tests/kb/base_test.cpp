#include "kb/consult.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

namespace {

std::string baseWith(const std::string &features, const std::string &recipe) {
  return R"({"format": 1, "items": [{"name": "a", "evaluations": 1, "cpu": "", "llvm": "31.1.0",
    "command": "", "features": )" +
         features + R"(, "sequences": [{"speedup": 2, "low": 2, "high": 2, "recipe": )" + recipe +
         "}]}]}";
}

} // namespace

TEST_CASE("what this catalogue lacks is skipped in advice and kept in the file") {
  const Folder folder;
  const KnowledgeBase base = must(readBase(folder.write(
      "base.json",
      baseWith("{}", R"([{"set": "pass.gone", "to": "last"}, {"set": "profile", "to": "on"},
                                      {"set": "align", "to": "7", "in": "*"}])"))));
  CHECK(consult(base, {}, 1).fromCluster == std::vector<Recipe>(1, {{"profile", "on"}}));
  must(writeBase(folder / "again.json", base));
  CHECK(must(readBase(folder / "again.json"))[0].sequences[0].recipe.size() == 3);
}

TEST_CASE("a damaged base names the field at fault") {
  const Folder folder;
  for (const auto &[text, field] : {std::pair(baseWith(R"({"LD_INS": -1})", "[]"), "features"),
                                    {baseWith(R"({"LD_INS": 1e999})", "[]"), "features"},
                                    {baseWith("{}", "7"), "recipe"},
                                    {baseWith("{}", R"([{"set": 1}])"), "set"}}) {
    const std::string message = messageOf(readBase(folder.write("base.json", text)));
    CHECK_MESSAGE(llvm::StringRef(message).contains("damaged"), message);
    CHECK_MESSAGE(llvm::StringRef(message).contains(field), message);
  }
}

TEST_CASE("merging joins the sequences of one name, and a second time changes nothing") {
  const Recipe first = {{"profile", "on"}}, second = {{"lsr", "off"}};
  KnowledgeBase base = {{.name = "a", .sequences = {{first, 1.2}}, .reactions = {{"x", 1}}}};
  const KnowledgeBase added = {{.name = "a", .sequences = {{second, 1.1}}}, {.name = "b"}};
  for (int time = 0; time < 2; ++time) {
    merge(base, added);
    REQUIRE(base.size() == 2);
    REQUIRE(base[0].sequences.size() == 2);
    CHECK(base[0].sequences[0].recipe == first);
    CHECK(base[0].reactions.contains("x"));
  }
}
