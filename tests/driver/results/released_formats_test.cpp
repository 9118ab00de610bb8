// tests/released/ has files that earlier releases stored. They are never changed.

#include "driver/results/history.h"
#include "driver/results/tuning_log.h"
#include "kb/base.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

namespace {

/// A copy, since opening a history writes to it.
struct Format1 : Folder {
  Format1() {
    std::filesystem::copy(TEST_SOURCE_DIR "/tests/released/format-1", directory.path(),
                          std::filesystem::copy_options::recursive);
  }
  const Cache cache{*this / "cache"};
};

} // namespace

TEST_CASE_FIXTURE(Format1, "a unit's tuning in format 1 opens whole") {
  const Tuning tuning = must(cache.tuningsLike("hot.c")).at(0);
  CHECK(tuning.source == "hot.c");
  CHECK(describe(tuning.bound.recipe) == "profile=on");
  CHECK(tuning.bound.digest.starts_with("173269832e48"));
  CHECK(tuning.bound.counts.at("step") == std::vector<uint64_t>{20000});
  CHECK(tuning.confirmed.speedup == 2);
  CHECK(tuning.confirmed.cpu == "znver5");
  CHECK(tuning.dependencies.contains("program.h"));
  CHECK(tuning.merged->image == "app");
  CHECK(tuning.explanation.functions.at(0).line == 7);
}

TEST_CASE_FIXTURE(Format1, "a link's tuning in format 1 opens whole, and stays so after a write") {
  for (const bool hasLinkFile : {true, false}) {
    CHECK(isFile(cache.directory() / "links/app.json") == hasLinkFile);
    for (const auto &[source, function] :
         {std::pair("hot.c", "step"), std::pair("helper.c", "help")}) {
      const Tuning tuning = must(cache.tuningsLike(source)).at(0);
      const Membership &merged = tuning.merged.value();
      CHECK(describe(merged.recipe) == "profile=on");
      CHECK(merged.members == 2);
      CHECK(merged.confirmed.speedup == 4);
      CHECK(merged.explanation.worth.at(0).label == "merge");
      CHECK(merged.explanation.functions.at(0).name == function);
      CHECK(tuning.bound.counts.at(function).front() == 20000);
    }
    must(CacheEdit(cache).commit());
  }
}

TEST_CASE_FIXTURE(Format1, "a local base in format 1 opens whole") {
  const TrainedProgram program = must(readBase(*this / "state/base.json")).at(0);
  CHECK(program.name.starts_with("app-"));
  CHECK(program.features.contains("LD_INS"));
  CHECK(describe(program.sequences.at(0).recipe) == "profile=on");
  CHECK(program.sequences.at(0).speedup == doctest::Approx(4));
}

TEST_CASE_FIXTURE(Format1, "a history in format 1 opens whole") {
  const std::vector<History::Trial> trials =
      must(must(History::open(*this / "state")).trials("dc1b34bd832b062d27250c7ef12154e6"));
  REQUIRE(trials.size() == 3);
  CHECK(trials[0].candidate.merged);
  CHECK(describe(trials[0].candidate.recipes.front()) == "profile=on");
  CHECK(trials[0].outcome == "ran");
  CHECK(trials[0].speedup > 3);
}

TEST_CASE_FIXTURE(Format1, "records in format 1 open whole") {
  const Record record = RecordStore(*this / "state").findByOutput("/tmp/fx/project/hot.o").value();
  CHECK(record.arguments == Arguments{"-O3", "-c", "-o", "hot.o", "hot.c"});
  CHECK(record.sources.at(0).name == "hot.c");
  CHECK(record.seconds > 0s);
}

TEST_CASE_FIXTURE(Format1, "the log of a tuning in format 1 opens whole") {
  setenv("XDG_CACHE_HOME", directory.path().c_str(), 1);
  std::filesystem::rename(*this / "state", *this / "clang-tune");
  const TuningLog log = must(readTuningLog(Cache("/tmp/fx/project/.clang-tune"))).value();
  CHECK(log.figures.at(0).speedup == 4);
  CHECK(log.units.at(0).label == "hot.c");
  CHECK_FALSE(log.others.empty());
}
