#include "driver/search/reduce.h"
#include "driver/search/search.h"
#include "driver/search/strategies/strategies.h"
#include "driver/search/verdict.h"
#include "tests/helpers/checks.h"
#include "tests/helpers/simulated_evaluator.h"

using namespace ct;
using namespace ct::test;

namespace {

constexpr Seconds budget = 60s;
constexpr int count = 40;

const HotCode code = {
    .units = {{.share = 1,
               .profile = {.functions = {{.name = "kernel",
                                          .cost = 1e6,
                                          .callsMade = 1e4,
                                          .hardBranches = 1e4,
                                          .loops = {{0, 2, 1e6, 100}, {1, 1, 1e6, 100}}}}}}},
    .totalCost = 1e6};

Candidate numbered(int number) {
  Candidate candidate(1);
  candidate.recipes.front() = {{"unroll", "2", "kernel", number}};
  return candidate;
}

struct Numbered : Strategy {
  std::optional<Candidate> propose(const CandidateSet &, double) override {
    return next < count ? std::optional(numbered(next++)) : std::nullopt;
  }
  int next = 0;
};

Verdict tuneOn(SimulatedEvaluator &evaluator, Strategy &strategy, uint64_t seed,
               size_t evaluations = SIZE_MAX) {
  CandidateSet tried(evaluator, 1);
  const Schedule schedule(tried, {budget}, Deadline(budget));
  must(search(tried, strategy, schedule, evaluations, [] { return llvm::Error::success(); }));
  must(reduce(tried, schedule.endOfReduction(), evaluations));
  const Verdict verdict = must(judge(tried, schedule, seed, evaluations));
  CHECK(evaluator.now() <= Instant(budget));
  return verdict;
}

Verdict tuneNumbered(SimulatedEvaluator &evaluator, uint64_t seed = 1) {
  Numbered strategy;
  return tuneOn(evaluator, strategy, seed);
}

Verdict tuneAuto(SimulatedEvaluator &evaluator, uint64_t seed, size_t evaluations = SIZE_MAX) {
  return tuneOn(evaluator, *makeStrategy("auto", {.code = code, .seed = seed}), seed, evaluations);
}

/// Candidate 3 is the fastest and candidate 5 the next.
double twoGoodOnes(const Candidate &candidate) {
  return candidate == numbered(3) ? 2 : candidate == numbered(5) ? 1.5 : 1;
}

} // namespace

TEST_CASE("identical candidates are accepted in at most 1 of 100 tunings") {
  int fromList = 0, fromAuto = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SimulatedEvaluator listed(seed, [](const Candidate &) { return 1.0; }), refined = listed;
    fromList += tuneNumbered(listed, seed).accepted;
    fromAuto += tuneAuto(refined, seed).accepted;
  }
  MESSAGE("of 300: ", fromList, " from a list, ", fromAuto, " by refinement");
  CHECK(fromList <= 3);
  CHECK(fromAuto <= 3);
}

TEST_CASE("one true gain of 5% among 40 candidates is found in at least 90 of 100 tunings") {
  int found = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    const Candidate good = numbered(static_cast<int>(seed % count));
    SimulatedEvaluator evaluator(
        seed, [&](const Candidate &candidate) { return candidate == good ? 1.05 : 1; });
    const Verdict verdict = tuneNumbered(evaluator, seed);
    found += verdict.accepted && verdict.finalist->candidate == good;
  }
  MESSAGE("found in ", found, " of 300");
  CHECK(found >= 270);
}

TEST_CASE("the default strategy finds a true gain of 5% in at least 90 of 100 tunings") {
  int found = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SimulatedEvaluator evaluator(seed, [](const Candidate &candidate) {
      return uses(candidate, entries::profile) ? 1.05 : 1;
    });
    const Verdict verdict = tuneAuto(evaluator, seed);
    found += verdict.accepted && uses(verdict.finalist->candidate, entries::profile);
  }
  MESSAGE("found in ", found, " of 300");
  CHECK(found >= 270);
}

TEST_CASE(
    "in heats, identical candidates win at most 1 in 100, and a gain of 2% is found 9 in 10") {
  int falseWins = 0, found = 0, close = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SimulatedEvaluator same(seed, [](const Candidate &) { return 1.0; });
    const Candidate planted = numbered(static_cast<int>(seed % count));
    SimulatedEvaluator one(
        seed, [&](const Candidate &candidate) { return candidate == planted ? 1.02 : 1; });
    same.allowedSharing = one.allowedSharing = {2, 4};
    falseWins += tuneNumbered(same, seed).accepted;
    const Verdict verdict = tuneNumbered(one, seed);
    found += verdict.accepted && verdict.finalist->candidate == planted;
    close += !verdict.accepted || std::abs(verdict.finalist->estimate.speedup - 1.02) < 0.03;
  }
  MESSAGE("of 200: ", falseWins, " false wins, ", found, " found");
  CHECK(falseWins <= 2);
  CHECK(found >= 180);
  CHECK(close == 200);
}

TEST_CASE("a candidate that gains only while it shares a core is not accepted") {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SimulatedEvaluator evaluator(
        seed, [](const Candidate &candidate) { return candidate == numbered(3) ? 0.97 : 1; });
    evaluator.allowedSharing = {2, 4};
    evaluator.onlyWhenShared = [](const Candidate &candidate) {
      return candidate == numbered(3) ? 1.1 : 1;
    };
    CHECK(!tuneNumbered(evaluator, seed).accepted);
  }
}

TEST_CASE("a leader that is slower than the cached tuning does not replace it") {
  SimulatedEvaluator evaluator(1, twoGoodOnes);
  CandidateSet tried(evaluator, 1);
  must(tried.enterIncumbent(numbered(3), never));
  must(tried.enter({numbered(5)}, never));
  tried.race.promote(*tried.buildOf(numbered(5)));
  const Verdict verdict = must(judge(tried, Schedule(tried, {budget}, Deadline(budget)), 1, 2));
  CHECK((verdict.accepted && verdict.finalist->candidate == numbered(3)));
}

TEST_CASE("a spell of heavy noise does not cost the winner that was found before it") {
  int found = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SimulatedEvaluator evaluator(seed, [](const Candidate &candidate) {
      return candidate == numbered(0) ? 1.1 : candidate.size() ? 0.98 : 1;
    });
    evaluator.machine.spell = {6, 12};
    const Verdict verdict = tuneNumbered(evaluator, seed);
    found += verdict.accepted && verdict.finalist->candidate == numbered(0);
  }
  MESSAGE("found in ", found, " of 200");
  CHECK(found >= 180);
}

TEST_CASE("a lead that fresh runs refute is taken back, and the former leader returns") {
  bool isStalled = false;
  SimulatedEvaluator evaluator(1, [&](const Candidate &candidate) {
    return candidate == numbered(0) ? (isStalled ? 0.6 : 1.3) : 1;
  });
  CandidateSet tried(evaluator, 1);
  Race &race = tried.race;
  for (const int number : {0, 1}) {
    isStalled = number == 1;
    must(tried.enter({numbered(number)}, Deadline(budget)));
    must(race.settle(Deadline(budget), 0));
    REQUIRE(tried.candidateOf(race.leader()) == numbered(number));
  }
  isStalled = false;
  must(race.audit(Deadline(budget)));
  must(race.settle(Deadline(budget), 0));
  CHECK(tried.candidateOf(race.leader()) == numbered(0));
  CHECK(std::abs(race.gain(race.leader()) - std::log(1.3)) < 0.15);
}

TEST_CASE("the confirmed speedup is free of the bias of choosing") {
  double sum = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SimulatedEvaluator evaluator(
        seed, [](const Candidate &candidate) { return candidate.size() ? 1.2 : 1; });
    sum += tuneNumbered(evaluator, seed).finalist->estimate.speedup;
  }
  CHECK(sum / 100 == doctest::Approx(1.2).epsilon(0.003));
}

TEST_CASE("clear losers are dropped after a run or two") {
  SimulatedEvaluator evaluator(
      1, [](const Candidate &candidate) { return candidate.size() ? 0.5 : 1; });
  CHECK_FALSE(tuneNumbered(evaluator).accepted);
  int runs = 0;
  for (BuildId build = 1; build <= count; ++build)
    runs += evaluator.runs[build];
  CHECK(runs < 2.2 * count);
  CHECK(evaluator.now() < Instant(budget / 2));
}

TEST_CASE("a faster candidate with a fault gives way to the next") {
  SimulatedEvaluator evaluator(1, twoGoodOnes);
  SUBCASE("wrong at once") {
    evaluator.isWrong = [](const Candidate &candidate, int) { return candidate == numbered(3); };
  }
  SUBCASE("wrong only after it took the lead") {
    evaluator.isWrong = [](const Candidate &candidate, int run) {
      return candidate == numbered(3) && run == 12;
    };
  }
  SUBCASE("fails the check") {
    evaluator.failsCheck = [](const Candidate &candidate) { return candidate == numbered(3); };
  }
  SUBCASE("wrong on an older CPU") {
    evaluator.failsOnOldCpu = [](const Candidate &candidate) { return candidate == numbered(3); };
  }
  const Verdict verdict = tuneNumbered(evaluator);
  REQUIRE(verdict.accepted);
  CHECK(verdict.finalist->candidate == numbered(5));
}

TEST_CASE("refinement combines gains, and reduction keeps nothing else") {
  size_t combined = 0, choices = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SimulatedEvaluator evaluator(seed, [](const Candidate &candidate) {
      return (uses(candidate, entries::profile) ? 1.3 : 1) *
             (uses(candidate, "polly.tile-3") ? 1.5 : 1);
    });
    evaluator.isInert = [](const Choice &choice) {
      return choice.entry != entries::profile && choice.entry != entries::polly &&
             choice.entry != "polly.tile-3";
    };
    const Candidate winner = tuneAuto(evaluator, seed).finalist->candidate;
    combined += uses(winner, entries::profile) && uses(winner, "polly.tile-3");
    choices += winner.size();
  }
  CHECK(combined >= 18);
  CHECK(choices <= 20 * 3); // Counting `polly`.
}

TEST_CASE("merging is dropped from a winner that is as fast without it") {
  for (const double worth : {1.0, 1.2}) {
    int merged = 0;
    for (uint64_t seed = 0; seed < 20; ++seed) {
      SimulatedEvaluator evaluator(seed, [&](const Candidate &candidate) {
        return (uses(candidate, entries::profile) ? 1.3 : 1) * (candidate.merged ? worth : 1);
      });
      Candidate candidate(1);
      candidate.recipes.front() = {{entries::profile, "on"}};
      candidate.merged = true;
      merged += tuneOn(evaluator, *makeListed({candidate}), seed).finalist->candidate.merged;
    }
    CHECK_MESSAGE((worth > 1 ? merged == 20 : merged <= 4), merged);
  }
}

TEST_CASE("gains that were found one by one are tried together") {
  int together = 0;
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    SimulatedEvaluator evaluator(seed, [](const Candidate &candidate) {
      return (uses(candidate, entries::profile) ? 1.3 : 1) *
             (uses(candidate, entries::clone) ? 1.2 : 1) *
             (uses(candidate, entries::polly) ? 1.5 : 1);
    });
    const Candidate winner = tuneAuto(evaluator, seed, 7).finalist->candidate;
    together += uses(winner, entries::profile) && uses(winner, entries::polly);
  }
  MESSAGE("of 40: ", together);
  CHECK(together >= 32);
}

TEST_CASE("the predictor runs better candidates than random search does") {
  const auto speedup = [](const Candidate &candidate) {
    return (uses(candidate, entries::profile) ? 1.3 : 1) *
           (uses(candidate, entries::polly) ? 1.5 : 1) *
           (uses(candidate, entries::clone) ? 1.2 : 1);
  };
  std::map<std::string, double> sums;
  for (const char *name : {"predictor", "random"})
    for (uint64_t seed = 0; seed < 10; ++seed) {
      SimulatedEvaluator evaluator(seed, speedup);
      CandidateSet tried(evaluator, 1);
      must(search(tried, *makeStrategy(name, {.code = code, .seed = seed, .evaluations = 40}),
                  Schedule(tried, {budget}, Deadline(budget)), 40,
                  [] { return llvm::Error::success(); }));
      for (const Candidate &candidate : llvm::ArrayRef(evaluator.candidates).take_back(20))
        sums[name] += speedup(candidate);
    }
  CHECK(sums["predictor"] > 1.3 * sums["random"]);
}

TEST_CASE("with few evaluations allowed, ranking finds what chance would miss") {
  const auto speedup = [](const Candidate &candidate) {
    return (uses(candidate, "unroll") ? 1.3 : 1) * (uses(candidate, "conditions") ? 1.3 : 1);
  };
  int ranked = 0, blind = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const auto findsBoth = [&](size_t knownLimit) {
      SimulatedEvaluator evaluator(seed, speedup);
      const Verdict verdict = tuneOn(
          evaluator, *makeStrategy("auto", {.code = code, .seed = seed, .evaluations = knownLimit}),
          seed, 20);
      return verdict.accepted && speedup(verdict.finalist->candidate) > 1.5;
    };
    ranked += findsBoth(20);
    blind += findsBoth(SIZE_MAX);
  }
  MESSAGE("of 20: ", ranked, " with ranking, ", blind, " without");
  CHECK(ranked >= 15);
  CHECK(blind <= 10);
}

TEST_CASE("a search that finds nothing ends before a long budget does") {
  SimulatedEvaluator evaluator(
      1, [](const Candidate &candidate) { return candidate.size() ? 0.7 : 1; });
  CandidateSet tried(evaluator, 1);
  must(search(tried, *makeStrategy("auto", {.code = code}), Schedule(tried, {1h}, Deadline(1h)),
              SIZE_MAX, [] { return llvm::Error::success(); }));
  CHECK(evaluator.now() < Instant(6min));
}

TEST_CASE("the first candidate is the profile with merging, and a slow build runs it by itself") {
  HotCode merging = code;
  merging.canMerge = merging.gainsByMerging = true;
  SimulatedEvaluator evaluator(1, [](const Candidate &) { return 1.0; });
  CandidateSet tried(evaluator, 1);
  const Schedule schedule(tried, {10s}, Deadline(10s));
  llvm::consumeError(
      search(tried, *makeAuto({merging}), schedule, SIZE_MAX, [] { return fail("one round"); }));
  REQUIRE(tried.race.size() == 1);
  CHECK(tried.timedCandidates().back().merged);
  CHECK(describe(tried.timedCandidates().back().recipes.front()) == "profile=on");
}

TEST_CASE("a small first gain does not keep a short budget from the other likely candidates") {
  for (const Seconds budget : {4s, 5s, 6s}) {
    SimulatedEvaluator evaluator(1, [](const Candidate &one) {
      return uses(one, entries::clone) ? 5.0 : one.size() ? 1.02 : 1.0;
    });
    CandidateSet tried(evaluator, 1);
    // The profile has taken the rest.
    const Schedule schedule(tried, {2 * budget}, Deadline(budget));
    must(search(tried, *makeAuto({code}), schedule, SIZE_MAX,
                [] { return llvm::Error::success(); }));
    CHECK(uses(tried.candidateOf(tried.race.leader()), entries::clone));
  }
}

TEST_CASE("once merging leads, every new candidate is merged") {
  HotCode merging = code;
  merging.canMerge = merging.gainsByMerging = true;
  SimulatedEvaluator evaluator(1, [](const Candidate &one) { return one.merged ? 1.5 : 1.0; });
  CandidateSet tried(evaluator, 1);
  const std::unique_ptr<Strategy> strategy = makeAuto({merging});
  const Candidate floor = strategy->propose(tried, 0).value();
  must(tried.enter({floor}, Deadline(1h)));
  tried.race.promote(tried.buildOf(floor).value());
  for (int proposal = 0; proposal < 50; ++proposal)
    CHECK(strategy->propose(tried, 0).value().merged);
}

TEST_CASE("no more candidates run than --evaluations allows") {
  SimulatedEvaluator evaluator(
      1, [](const Candidate &candidate) { return 1 + 0.1 * candidate.size(); });
  CHECK(tuneAuto(evaluator, 1, 7).accepted);
  CHECK(evaluator.runs.size() <= 1 + 7);
}

TEST_CASE("each part of a winner is weighed against the winner without it") {
  SimulatedEvaluator evaluator(1, [](const Candidate &candidate) {
    return (uses(candidate, "profile") ? 2 : 1) * (uses(candidate, "lsr") ? 1.5 : 1);
  });
  Candidate candidate(1);
  candidate.recipes.front() = {{"lsr", "off"}, {"profile", "on"}};
  const Verdict verdict = tuneOn(evaluator, *makeListed({candidate}), 1);
  CHECK(std::abs(verdict.worth.at("profile=on").speedup - 2) < 0.15);
  CHECK(std::abs(verdict.worth.at("lsr=off").speedup - 1.5) < 0.1);
}
