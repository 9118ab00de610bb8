#include "driver/results/history.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

TEST_CASE("history keeps each context's trials, fastest first") {
  const Folder folder;
  Candidate candidate(2);
  candidate.recipes.front() = {{"profile", "on"}};
  must(must(History::open(folder / ""))
           .save("a", {{Candidate(2), "ran", 1}, {candidate, "ran", 1.5}}));
  History history = must(History::open(folder / ""));
  const std::vector<History::Trial> trials = must(history.trials("a"));
  REQUIRE(trials.size() == 2);
  CHECK(trials[0].candidate == candidate);
  CHECK(trials[0].speedup == 1.5);
  CHECK(must(history.trials("b'; --")).empty());
}

TEST_CASE("a damaged history names the way out") {
  const Folder folder;
  folder.write("history.sqlite", std::string(4096, 'x'));
  CHECK(messageOf(History::open(folder / "")).find("clean --history") != std::string::npos);
}
