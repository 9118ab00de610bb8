#include "driver/search/strategies/moves.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace ct {
namespace {

bool hasChoice(const Recipe &recipe, llvm::StringRef entry, const std::string &function) {
  return llvm::any_of(recipe, [&](const Choice &choice) {
    return choice.entry == entry && choice.function == function;
  });
}

std::string siteName(const Entry &entry, const FunctionProfile &function) {
  return entry.scope == Scope::Unit ? "" : function.name;
}

} // namespace

Moves::Moves(const HotCode &code, uint64_t seed) : code(code), random(seed) {
  for (const auto &[index, unit] : code.units.entries())
    for (const FunctionProfile &function : unit.profile.functions)
      if (function.cost >= 0.005 * code.totalCost || &function == &unit.profile.functions.front())
        sites.push_back({index, &function});
}

size_t Moves::pickByWeight(const std::vector<double> &weights) {
  return std::discrete_distribution<size_t>(weights.begin(), weights.end())(random);
}

size_t Moves::nearFront(size_t count, double probability) {
  return std::geometric_distribution<size_t>(probability)(random) % count;
}

Moves::Site Moves::pickSite() {
  constexpr double patience = 20;
  std::vector<double> weights;
  weights.reserve(sites.size());
  for (const Site &site : sites)
    weights.push_back(site.costLeft / (1 + site.failures / patience));
  return sites[pickByWeight(weights)];
}

const Entry *Moves::pickEntry(const Site &site, const Recipe &recipe) {
  std::vector<double> weights;
  for (const Entry &entry : catalogue()) {
    const std::string function = siteName(entry, *site.function);
    // Squaring spreads the weights, since most entries do nothing for most code.
    double weight = suits(entry, *site.function) ? entry.weight * entry.weight : 0;
    if (!entry.needs.empty())
      weight *= hasChoice(recipe, entry.needs, function) ? 2 : 0;
    if (const auto dud = duds.find({site.unit, function, entry.name.str()}); dud != duds.end())
      weight *= std::pow(0.4, dud->second);
    weights.push_back(weight);
  }
  return &catalogue()[pickByWeight(weights)];
}

/// Nothing stands for clang's own behaviour.
std::optional<std::string> Moves::pickValue(const Entry &entry, const Choice *present) {
  const auto current = present ? llvm::find(entry.values, present->value) : entry.values.end();
  std::vector<double> weights;
  for (auto value = entry.values.begin(); value != entry.values.end(); ++value)
    weights.push_back(value == current || !runsOnThisCpu(entry, *value) ? 0
                      : present && std::abs(value - current) == 1       ? 3
                                                                        : 1);
  weights.push_back(present ? 1 : 1e-9);
  const size_t picked = pickByWeight(weights);
  return picked < entry.values.size() ? std::optional(entry.values[picked].str()) : std::nullopt;
}

int Moves::pickLoop(const Entry &entry, const FunctionProfile &function) {
  if (entry.scope != Scope::Loop)
    return -1;
  std::vector<double> weights;
  weights.reserve(function.loops.size());
  for (const LoopProfile &loop : function.loops)
    weights.push_back(suits(entry, loop) ? loop.cost : 0);
  return function.loops[pickByWeight(weights)].index;
}

/// An entry such as Polly often pays only with several of its own settings at once.
void Moves::drawDependents(Recipe &recipe, const Entry &parent, const FunctionProfile &function) {
  for (const Entry &entry : catalogue())
    if (entry.needs == parent.name) {
      std::erase_if(recipe, [&](const Choice &choice) {
        return choice.entry == entry.name && choice.function == function.name;
      });
      if (chance(entry.weight / 16.0))
        if (const std::optional<std::string> value = pickValue(entry, nullptr))
          choose(recipe, {entry.name.str(), *value, function.name});
    }
}

void Moves::change(Candidate &candidate) {
  const Site site = pickSite();
  Recipe &recipe = candidate.recipes[site.unit];
  const Entry &entry = *pickEntry(site, recipe);
  Choice choice{entry.name.str(), "", siteName(entry, *site.function),
                pickLoop(entry, *site.function)};
  const auto sameSite = [&](const Choice &other) { return other.sameSiteAndEntry(choice); };
  const auto present = llvm::find_if(recipe, sameSite);
  const bool redraw = entry.name == entries::polly && (present == recipe.end() || chance(0.8));
  const std::optional<std::string> value =
      pickValue(entry, present == recipe.end() || redraw ? nullptr : &*present);
  choice.value = value.value_or("");
  // One function's gain may be too small to see, where the same gain in all of them is not.
  const bool everywhere =
      (entry.scope == Scope::Unit || (entry.scope == Scope::Function && !redraw)) && chance(0.3);
  for (const Site &target : sites) {
    const bool fits = entry.scope == Scope::Unit || suits(entry, *target.function);
    if (target.function != site.function && (!everywhere || !fits))
      continue;
    choice.function = siteName(entry, *target.function);
    if (value)
      choose(candidate.recipes[target.unit], choice);
    else
      std::erase_if(candidate.recipes[target.unit], sameSite);
  }
  if (redraw)
    drawDependents(recipe, entry, *site.function);
}

Candidate Moves::randomCandidate() {
  Candidate candidate(code.units.size());
  candidate.merged = code.gainsByMerging && chance(0.5);
  do
    change(candidate);
  while (chance(0.75));
  return normalised(std::move(candidate));
}

void Moves::thin(Candidate &candidate) {
  for (Recipe &recipe : candidate.recipes)
    std::erase_if(recipe, [&](const Choice &choice) {
      return chance(0.6 - 0.055 * findEntry(choice.entry)->weight);
    });
}

void Moves::cross(Candidate &candidate, const Candidate &other) {
  candidate.merged |= other.merged;
  // A function's choices tend to work together, so they come over as a whole half the time.
  const bool whole = chance(0.5);
  for (auto [recipe, donor] : llvm::zip(candidate.recipes, other.recipes))
    for (const Choice &choice : donor)
      if (whole || chance(0.5))
        choose(recipe, choice);
}

void Moves::transplant(Candidate &candidate, const Recipe &general) {
  const Site site = pickSite();
  Recipe &recipe = candidate.recipes[site.unit];
  std::erase_if(recipe, [&](const Choice &choice) {
    return choice.function == site.function->name && choice.entry != entries::clone;
  });
  applyTo(recipe, general, *site.function);
}

void Moves::noteNoEffect(const Candidate &candidate, const Candidate &base) {
  for (const auto &[unit, recipe] : candidate.recipes.entries())
    for (const Choice &choice : recipe)
      if (!llvm::is_contained(base.recipes[unit], choice))
        ++duds[{unit, choice.function, choice.entry}];
}

void Moves::noteSaving(const Candidate &candidate, const Candidate &base, double share) {
  const auto choicesAt = [](const Site &site, const Candidate &of) {
    Recipe recipe = of.recipes[site.unit];
    std::erase_if(recipe,
                  [&](const Choice &choice) { return choice.function != site.function->name; });
    return recipe;
  };
  std::vector<Site *> changed;
  double cost = 0;
  for (Site &site : sites)
    if (choicesAt(site, candidate) != choicesAt(site, base)) {
      changed.push_back(&site);
      cost += site.costLeft;
    }
  for (Site *site : changed) {
    // Costs are estimates, so a saving can seem to exceed them.
    site->costLeft *= std::clamp(1 - share * code.totalCost / cost, 0.2, 1.0);
    site->failures = share > 0 ? 0 : site->failures + 1.0 / changed.size();
  }
}

} // namespace ct
