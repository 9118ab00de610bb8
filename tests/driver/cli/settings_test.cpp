#include "driver/cli/settings.h"

#include <doctest/doctest.h>

#include <random>

using namespace ct;

namespace {

Arguments read(const std::string &text) {
  po::options_description options;
  tuneCommand.describe(options);
  Arguments settings;
  for (const po::option &option : parseConfig(text, "/p/clang-tune.conf", options).settings.options)
    settings.push_back(option.string_key + "=" + option.value.at(0));
  return settings;
}

} // namespace

TEST_CASE("times are read in any unit and letter case") {
  CHECK(parseDuration("60s") == 60s);
  CHECK(parseDuration("90") == 90s);
  CHECK(parseDuration(" 2 M ") == 120s);
  CHECK(parseDuration("1.5h") == 5400s);
  CHECK(parseDuration("500ms") == 0.5s);
  for (const char *text : {"", "s", "0", "-5s", "1e9", "5 days", "1.2.3", "nan", "1,5m"})
    CHECK_MESSAGE(!parseDuration(text), text);
}

TEST_CASE("a config reads the same however it was saved") {
  const Arguments expected = {"budget=2m", "run=./app 'a b'", "ignore=^#\\d+", "ignore=x",
                              "stdin=/p/in.txt"};
  std::mt19937 random(1);
  const auto any = [&](const Arguments &choices) { return choices[random() % choices.size()]; };
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = any({"", "\xEF\xBB\xBF"});
    for (const std::string line :
         {"budget=2m", "run=./app 'a b'", "ignore=^#\\d+", "ignore=x", "stdin=in.txt"}) {
      const auto [key, value] = llvm::StringRef(line).split('=');
      const std::string quote = any({"", "\""});
      text += any({"", "\n", "# note\n", "  \r\n"}) + any({"", "\t"}) +
              any({key.str(), key.upper()}) + any({"=", " = ", "\t=\t"}) + quote + value.str() +
              quote + any({"", " ", " # why"}) + any({"\n", "\r\n"});
    }
    CHECK_MESSAGE(read(text) == expected, text);
  }
}

TEST_CASE("quotes that belong to the shell stay") {
  CHECK(read("run = \"./my app\" \"in\"") == Arguments{"run=\"./my app\" \"in\""});
  CHECK(read("run = ./app 'a #b' # why") == Arguments{"run=./app 'a #b'"});
}

TEST_CASE("a config's mistakes are named with their line") {
  CHECK_THROWS_WITH(read("\nbugdet = 1"),
                    "/p/clang-tune.conf:2: unknown key 'bugdet'; the nearest is 'budget'");
  CHECK_THROWS_WITH(read("= 1"), "/p/clang-tune.conf:1: unknown key ''; the nearest is 'run'");
  CHECK_THROWS_WITH(read("seed 1"), "/p/clang-tune.conf:1: expected `key = value`");
  CHECK_THROWS_WITH(read("run=a\nrun=b"), "/p/clang-tune.conf:2: 'run' is set a second time; put a "
                                          "line such as [large] before each workload");
  CHECK_THROWS_WITH(
      read("[a]\nrun=a\nseed=1"),
      "/p/clang-tune.conf:3: 'seed' holds for all workloads; put it before the first section");
  CHECK_THROWS_WITH(read("[a]\nrun=a\n[ a ]"),
                    "/p/clang-tune.conf:3: each workload needs a name of its own");
  CHECK_THROWS_WITH(read("[a]\nweight=2"), "/p/clang-tune.conf: [a] has no `run`");
}
