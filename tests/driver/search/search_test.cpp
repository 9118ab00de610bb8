#include "driver/search/reduce.h"
#include "driver/search/search.h"
#include "driver/search/verdict.h"
#include "driver/strategy/strategy.h"
#include "tests/support/checks.h"
#include "tests/support/simulated_arena.h"

using namespace ct;
using namespace ct::test;

namespace {

constexpr double budget = 60;
constexpr int candidates = 40;

const HotCode code = {
    .units = {{.share = 1,
               .profile = {.functions = {{.name = "kernel",
                                          .cost = 1e6,
                                          .callsMade = 1e4,
                                          .hardBranches = 1e4,
                                          .loops = {{0, 2, 1e6, 100}, {1, 1, 1e6, 100}}}}}}},
    .totalCost = 1e6};

Plan numbered(int number) {
  Plan plan(1);
  plan.recipes[0] = {{"unroll", "2", "kernel", number}};
  return plan;
}

struct Numbered : Strategy {
  std::optional<Plan> propose(const Contest &, double) override {
    return next < candidates ? std::optional(numbered(next++)) : std::nullopt;
  }
  int next = 0;
};

Verdict tuneOn(SimulatedArena &arena, Strategy &strategy, uint64_t seed,
               size_t evaluations = SIZE_MAX) {
  Contest contest(arena, arena.calibration(), 1);
  const Schedule schedule(contest, budget, budget);
  must(search(contest, strategy, schedule, evaluations, [] { return llvm::Error::success(); }));
  must(reduce(contest, schedule.endOfReduction(), evaluations));
  const Verdict verdict = must(judge(contest, schedule, seed, evaluations));
  CHECK(arena.now() <= budget);
  return verdict;
}

Verdict tuneNumbered(SimulatedArena &arena, uint64_t seed = 1) {
  Numbered strategy;
  return tuneOn(arena, strategy, seed);
}

Verdict tuneAuto(SimulatedArena &arena, uint64_t seed, size_t evaluations = SIZE_MAX) {
  return tuneOn(arena, *makeStrategy("auto", {.code = code, .seed = seed}), seed, evaluations);
}

/// Candidate 3 is the fastest and candidate 5 the next.
double twoGoodOnes(const Plan &plan) {
  return plan == numbered(3) ? 2 : plan == numbered(5) ? 1.5 : 1;
}

} // namespace

TEST_CASE("identical candidates are accepted in at most 1 of 100 tunings") {
  int fromList = 0, fromAuto = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SimulatedArena listed(seed, [](const Plan &) { return 1.0; }), refined = listed;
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
    const Plan good = numbered(static_cast<int>(seed % candidates));
    SimulatedArena arena(seed, [&](const Plan &plan) { return plan == good ? 1.05 : 1; });
    const Verdict verdict = tuneNumbered(arena, seed);
    found += verdict.accepted && verdict.finalist->plan == good;
  }
  MESSAGE("found in ", found, " of 300");
  CHECK(found >= 270);
}

TEST_CASE("the default strategy finds a true gain of 5% in at least 90 of 100 tunings") {
  int found = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    SimulatedArena arena(seed,
                         [](const Plan &plan) { return uses(plan, entries::profile) ? 1.05 : 1; });
    const Verdict verdict = tuneAuto(arena, seed);
    found += verdict.accepted && uses(verdict.finalist->plan, entries::profile);
  }
  MESSAGE("found in ", found, " of 300");
  CHECK(found >= 270);
}

TEST_CASE("a spell of heavy noise does not cost the winner that was found before it") {
  int found = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SimulatedArena arena(seed, [](const Plan &plan) {
      return plan == numbered(0) ? 1.1 : plan.size() ? 0.98 : 1;
    });
    arena.machine.spell = {6, 12};
    const Verdict verdict = tuneNumbered(arena, seed);
    found += verdict.accepted && verdict.finalist->plan == numbered(0);
  }
  MESSAGE("found in ", found, " of 200");
  CHECK(found >= 180);
}

TEST_CASE("a lead that fresh runs refute is taken back, and the former leader returns") {
  bool isStalled = false;
  SimulatedArena arena(
      1, [&](const Plan &plan) { return plan == numbered(0) ? (isStalled ? 0.6 : 1.3) : 1; });
  Contest contest(arena, arena.calibration(), 1);
  Race &race = contest.race;
  for (const int number : {0, 1}) {
    isStalled = number == 1;
    must(contest.enter({numbered(number)}, budget));
    must(race.settle(budget, 0));
    REQUIRE(contest.planOf(race.leader()) == numbered(number));
  }
  isStalled = false;
  must(race.audit(budget));
  must(race.settle(budget, 0));
  CHECK(contest.planOf(race.leader()) == numbered(0));
  CHECK(std::abs(race.gain(race.leader()) - std::log(1.3)) < 0.15);
}

TEST_CASE("the confirmed speedup is free of the bias of choosing") {
  double sum = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SimulatedArena arena(seed, [](const Plan &plan) { return plan.size() ? 1.2 : 1; });
    sum += tuneNumbered(arena, seed).finalist->estimate.speedup;
  }
  CHECK(sum / 100 == doctest::Approx(1.2).epsilon(0.003));
}

TEST_CASE("clear losers are dropped after a run or two") {
  SimulatedArena arena(1, [](const Plan &plan) { return plan.size() ? 0.5 : 1; });
  CHECK_FALSE(tuneNumbered(arena).accepted);
  int runs = 0;
  for (BuildId build = 1; build <= candidates; ++build)
    runs += arena.runs[build];
  CHECK(runs < 2.2 * candidates);
  CHECK(arena.now() < budget / 2);
}

TEST_CASE("a faster candidate with a fault gives way to the next") {
  SimulatedArena arena(1, twoGoodOnes);
  SUBCASE("wrong at once") {
    arena.isWrong = [](const Plan &plan, int) { return plan == numbered(3); };
  }
  SUBCASE("wrong only after it took the lead") {
    arena.isWrong = [](const Plan &plan, int run) { return plan == numbered(3) && run == 12; };
  }
  SUBCASE("fails the check") {
    arena.failsCheck = [](const Plan &plan) { return plan == numbered(3); };
  }
  SUBCASE("wrong on an older CPU") {
    arena.failsOnOldCpu = [](const Plan &plan) { return plan == numbered(3); };
  }
  const Verdict verdict = tuneNumbered(arena);
  REQUIRE(verdict.accepted);
  CHECK(verdict.finalist->plan == numbered(5));
}

TEST_CASE("refinement combines gains, and reduction keeps nothing else") {
  size_t combined = 0, choices = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SimulatedArena arena(seed, [](const Plan &plan) {
      return (uses(plan, entries::profile) ? 1.3 : 1) * (uses(plan, "polly.stripmine") ? 1.5 : 1);
    });
    arena.isInert = [](const Choice &choice) {
      return choice.entry != entries::profile && choice.entry != entries::polly &&
             choice.entry != "polly.stripmine";
    };
    const Plan winner = tuneAuto(arena, seed).finalist->plan;
    combined += uses(winner, entries::profile) && uses(winner, "polly.stripmine");
    choices += winner.size();
  }
  CHECK(combined >= 18);
  CHECK(choices <= 20 * 3); // Counting `polly`.
}

TEST_CASE("merging is dropped from a winner that is as fast without it") {
  for (const double worth : {1.0, 1.2}) {
    int merged = 0;
    for (uint64_t seed = 0; seed < 20; ++seed) {
      SimulatedArena arena(seed, [&](const Plan &plan) {
        return (uses(plan, entries::profile) ? 1.3 : 1) * (plan.merged ? worth : 1);
      });
      Plan plan(1);
      plan.recipes[0] = {{entries::profile, "on"}};
      plan.merged = true;
      merged += tuneOn(arena, *makeListed({plan}), seed).finalist->plan.merged;
    }
    CHECK((worth > 1 ? merged == 20 : merged <= 10));
  }
}

TEST_CASE("gains that were found one by one are tried together") {
  SimulatedArena arena(1, [](const Plan &plan) {
    return (uses(plan, entries::profile) ? 1.3 : 1) * (uses(plan, entries::clone) ? 1.2 : 1) *
           (uses(plan, entries::polly) ? 1.5 : 1);
  });
  const Plan winner = tuneAuto(arena, 1, 7).finalist->plan;
  CHECK((uses(winner, entries::profile) && uses(winner, entries::polly)));
}

TEST_CASE("the predictor runs better candidates than random search does") {
  const auto speedup = [](const Plan &plan) {
    return (uses(plan, entries::profile) ? 1.3 : 1) * (uses(plan, entries::polly) ? 1.5 : 1) *
           (uses(plan, entries::clone) ? 1.2 : 1);
  };
  std::map<std::string, double> sums;
  for (const char *name : {"predictor", "random"})
    for (uint64_t seed = 0; seed < 10; ++seed) {
      SimulatedArena arena(seed, speedup);
      Contest contest(arena, arena.calibration(), 1);
      must(search(contest, *makeStrategy(name, {.code = code, .seed = seed, .evaluations = 40}),
                  Schedule(contest, budget, budget), 40, [] { return llvm::Error::success(); }));
      for (const Plan &plan : llvm::ArrayRef(arena.plans).take_back(20))
        sums[name] += speedup(plan);
    }
  CHECK(sums["predictor"] > 1.3 * sums["random"]);
}

TEST_CASE("with few evaluations allowed, ranking finds what chance would miss") {
  const auto speedup = [](const Plan &plan) {
    return (uses(plan, "unroll") ? 1.3 : 1) * (uses(plan, "conditions") ? 1.3 : 1);
  };
  int ranked = 0, blind = 0;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const auto findsBoth = [&](size_t knownLimit) {
      SimulatedArena arena(seed, speedup);
      const Verdict verdict = tuneOn(
          arena, *makeStrategy("auto", {.code = code, .seed = seed, .evaluations = knownLimit}),
          seed, 20);
      return verdict.accepted && speedup(verdict.finalist->plan) > 1.5;
    };
    ranked += findsBoth(20);
    blind += findsBoth(SIZE_MAX);
  }
  MESSAGE("of 20: ", ranked, " with ranking, ", blind, " without");
  CHECK(ranked >= 15);
  CHECK(blind <= 10);
}

TEST_CASE("a search that finds nothing ends before a long budget does") {
  SimulatedArena arena(1, [](const Plan &plan) { return plan.size() ? 0.7 : 1; });
  Contest contest(arena, arena.calibration(), 1);
  must(search(contest, *makeStrategy("auto", {.code = code}), Schedule(contest, 3600, 3600),
              SIZE_MAX, [] { return llvm::Error::success(); }));
  CHECK(arena.now() < 360);
}

TEST_CASE("the first candidate for code that calls through pointers calls its targets directly") {
  HotCode calling = code;
  calling.units[0].profile.counters = {{"TOT_INS", 1000}, {"CALL_INDIRECT", 1}};
  SimulatedArena arena(1, [](const Plan &) { return 1.0; });
  const Contest contest(arena, arena.calibration(), 1);
  CHECK(uses(*makeAuto({calling})->propose(contest, 0), entries::callees));
  CHECK_FALSE(uses(*makeAuto({code})->propose(contest, 0), entries::callees));
}

TEST_CASE("no more candidates run than --evaluations allows") {
  SimulatedArena arena(1, [](const Plan &plan) { return 1 + 0.1 * plan.size(); });
  CHECK(tuneAuto(arena, 1, 7).accepted);
  CHECK(arena.runs.size() <= 1 + 7);
}

TEST_CASE("each part of a winner is weighed against the winner without it") {
  SimulatedArena arena(1, [](const Plan &plan) {
    return (uses(plan, "profile") ? 2 : 1) * (uses(plan, "lsr") ? 1.5 : 1);
  });
  Plan plan(1);
  plan.recipes[0] = {{"lsr", "off"}, {"profile", "on"}};
  const Verdict verdict = tuneOn(arena, *makeListed({plan}), 1);
  CHECK(std::abs(verdict.worth.at("profile=on").speedup - 2) < 0.15);
  CHECK(std::abs(verdict.worth.at("lsr=off").speedup - 1.5) < 0.1);
}
