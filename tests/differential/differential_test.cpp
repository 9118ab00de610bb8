// Adds random choices to generated kernels, one at a time. Each choice that changes a kernel's
// machine code makes a pair, which must compute what clang's own build does, bit for bit.
// The recipes are then carried over to an edited version of the unit, and checked likewise.
// FIRST_SEED and SEEDS choose the units, and ENTRY the series that begin with it;
// tests/slow/differential.sh runs many.

#include "passes/recipe/catalogue.h"
#include "tests/differential/generated_unit.h"

#include <numeric>
#include <print>

using namespace ct;
using namespace ct::test;

namespace {

uint64_t setting(const char *name, uint64_t usual) {
  const char *text = std::getenv(name);
  return text ? std::stoull(text) : usual;
}

using Filter = std::function<bool(const Entry &)>;

/// One choice of an entry that passes the filter, the likelier the more often the search tries it.
Choice draw(Dice &dice, const Filter &filter) {
  std::vector<Choice> options;
  for (const Entry &entry : catalogue()) {
    const llvm::StringRef drawn = dice.oneOf(entry.values);
    const llvm::StringRef value = runsOnThisCpu(entry, drawn) ? drawn : entry.values.front();
    if (filter(entry))
      options.insert(options.end(), 1 + entry.weight, {entry.name.str(), value.str()});
  }
  return dice.oneOf(options);
}

Filter named(llvm::StringRef name) {
  return [name](const Entry &entry) { return entry.name == name; };
}

/// The kinds of choice that a unit gets, in order. Each series starts again from clang's build.
std::vector<std::vector<Filter>> seriesOfSteps(Dice &dice) {
  const Filter ofUnit = [](const Entry &entry) {
    return entry.scope == Scope::Unit && entry.kind == Entry::Setting &&
           entry.name != entries::pipeline;
  };
  const Filter ofSite = [](const Entry &entry) {
    return entry.scope != Scope::Unit && entry.kind == Entry::Setting && entry.needs.empty() &&
           entry.name != entries::polly;
  };
  const Filter pass = [](const Entry &entry) {
    return entry.scope != Scope::Unit && entry.kind == Entry::Pass;
  };
  const Filter modulePass = [](const Entry &entry) {
    return entry.scope == Scope::Unit && entry.kind == Entry::Pass;
  };
  const auto needing = [](llvm::StringRef name) -> Filter {
    return [name](const Entry &entry) { return entry.needs == name; };
  };
  std::vector<std::vector<Filter>> series = {
      {ofSite, ofSite, ofUnit, ofSite, pass},
      {named(entries::clone), needing(entries::clone), ofSite, ofSite, ofUnit},
      {named(entries::widen), needing(entries::widen), named(entries::clone),
       needing(entries::widen)},
      {named(entries::profile), ofUnit, ofSite, ofUnit, ofUnit},
      {named(entries::pipeline), named("pass.sroa"), pass, pass, modulePass, pass, pass, modulePass,
       pass}};
  if (const char *only = std::getenv("ENTRY"))
    std::erase_if(
        series, [&](const std::vector<Filter> &steps) { return !steps.front()(*findEntry(only)); });
  // It takes ten times as long as any other.
  else if (dice.chance(50))
    series.push_back({named(entries::polly), needing(entries::polly),
                      dice.chance(50) ? named(entries::clone) : needing(entries::polly)});
  return series;
}

/// Returns the entry that each kernel got.
std::vector<std::string> addStep(Recipe &recipe, const GeneratedUnit &unit, const Filter &filter,
                                 Dice &dice) {
  std::vector<std::string> added;
  for (int kernel = 0; kernel < GeneratedUnit::kernelCount; ++kernel) {
    const Choice choice = draw(dice, filter);
    if (findEntry(choice.entry)->scope == Scope::Unit) {
      choose(recipe, choice);
      added.assign(GeneratedUnit::kernelCount, choice.entry);
      break;
    }
    for (const Choice &site : unit.inKernel(kernel, choice.entry + "=" + choice.value))
      choose(recipe, site);
    added.push_back(choice.entry);
  }
  return added;
}

Recipe partFor(int kernel, Recipe recipe) {
  std::erase_if(recipe, [&](const Choice &choice) {
    return !choice.function.empty() && !choice.function.starts_with(formatText("k{}_", kernel));
  });
  return recipe;
}

/// A unit, with what clang's own build of it is and computes.
struct Checker {
  explicit Checker(GeneratedUnit &unit) : unit(unit), plainCode(unit.build({})) {
    std::ranges::iota(all, 0);
    expected = unit.run(all);
    for (const std::string &result : expected)
      REQUIRE_MESSAGE(!result.starts_with("signal"), "an invalid kernel in ", unit.describe());
  }

  /// Builds the recipe, and runs the kernels whose code is neither plain nor as in `code`, which it
  /// then replaces. Returns those kernels.
  std::vector<int> check(const Recipe &recipe, bool isMerged, std::vector<std::string> &code) {
    const std::vector<std::string> before = std::exchange(code, unit.build(recipe, isMerged));
    std::vector<int> changed = all;
    std::erase_if(changed, [&](int kernel) {
      return code[kernel] == before[kernel] || code[kernel] == plainCode[kernel];
    });
    const std::vector<std::string> results = unit.run(changed);
    for (const auto &[kernel, result] : llvm::zip_equal(changed, results))
      CHECK_MESSAGE(result == expected[kernel], "wrong: kernel ", kernel, ", ",
                    describe(partFor(kernel, recipe)), "\n", unit.describe());
    return changed;
  }

  GeneratedUnit &unit;
  std::vector<int> all = std::vector<int>(GeneratedUnit::kernelCount);
  std::vector<std::string> plainCode, expected;
};

/// Adds the pairs that it checked to each entry's count, and those of edited code to `carried`.
void checkUnit(uint64_t seed, std::map<std::string, int> &pairs) {
  CAPTURE(seed);
  Dice dice(seed), editor(~seed);
  GeneratedUnit unit(dice), editedUnit(unit, editor);
  Checker original(unit), edited(editedUnit);
  for (const std::vector<Filter> &series : seriesOfSteps(dice)) {
    const bool isMerged = unit.canMerge() && dice.chance(35);
    CAPTURE(isMerged);
    Recipe recipe;
    std::vector<std::string> code = original.plainCode;
    if (isMerged) {
      recipe.push_back({entries::profile, "on"});
      code = unit.build(recipe, isMerged);
    }
    for (const Filter &step : series) {
      const std::vector<std::string> added = addStep(recipe, unit, step, dice);
      for (const int kernel : original.check(recipe, isMerged, code))
        ++pairs[added[kernel]];
    }
    code = edited.plainCode;
    pairs["carried"] += static_cast<int>(edited.check(recipe, isMerged, code).size());
  }
}

} // namespace

TEST_CASE("no choice changes what a generated kernel computes") {
  std::map<std::string, int> pairs;
  const uint64_t first = setting("FIRST_SEED", 1);
  for (uint64_t seed = first; seed < first + setting("SEEDS", 2); ++seed)
    checkUnit(seed, pairs);
  // One unit by itself may be too fragile for any choice.
  if (setting("SEEDS", 0) == 0) {
    CHECK(pairs.size() > 1);
    CHECK(pairs["carried"] > 0);
    return;
  }
  for (const Entry &entry : catalogue())
    pairs.try_emplace(entry.name.str());
  for (const auto &[entry, count] : pairs)
    std::println("pairs {} {}", entry, count);
}
