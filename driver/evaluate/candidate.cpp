#include "driver/evaluate/candidate.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace json = llvm::json;
namespace {

/// A function or loop below these shares is left to the refinement.
constexpr double hotFunctionShare = 0.04, hotLoopShare = 0.1;

/// The value itself or, for a clone that this CPU cannot run, the best that it can.
std::optional<std::string> runnableValue(const Entry &entry, const std::string &value) {
  if (runsOnThisCpu(entry, value))
    return value;
  for (const llvm::StringRef other : llvm::reverse(entry.values))
    if (runsOnThisCpu(entry, other))
      return other.str();
  return std::nullopt;
}

/// The same value of the same entry counts once, at however many sites the candidate chooses it.
bool isAmong(const Choice &choice, llvm::ArrayRef<Choice> choices) {
  return llvm::any_of(choices, [&](const Choice &other) {
    return other.entry == choice.entry && other.value == choice.value;
  });
}

} // namespace

size_t Candidate::size() const {
  size_t choices = merged;
  for (const Recipe &recipe : recipes)
    choices += recipe.size();
  return choices;
}

Candidate normalised(Candidate candidate) {
  for (Recipe &recipe : candidate.recipes) {
    if (candidate.merged)
      choose(recipe, {entries::profile, "on"});
    recipe = normalised(std::move(recipe));
  }
  return candidate;
}

bool uses(const Candidate &candidate, llvm::StringRef entry) {
  return llvm::any_of(candidate.recipes, [&](const Recipe &recipe) { return uses(recipe, entry); });
}

std::vector<Choice> distinctChoices(const Candidate &candidate) {
  std::vector<Choice> choices;
  for (const Recipe &recipe : candidate.recipes)
    for (const Choice &choice : recipe)
      if (!isAmong(choice, choices))
        choices.push_back(choice);
  std::ranges::stable_sort(choices, {},
                           [](const Choice &choice) { return findEntry(choice.entry)->weight; });
  return choices;
}

Candidate without(Candidate candidate, llvm::ArrayRef<Choice> choices) {
  for (Recipe &recipe : candidate.recipes)
    std::erase_if(recipe, [&](const Choice &choice) { return isAmong(choice, choices); });
  return normalised(std::move(candidate));
}

json::Value toJSON(const Candidate &candidate) {
  return json::Object{{"recipes", candidate.recipes}, {"merged", candidate.merged}};
}

bool fromJSON(const json::Value &value, Candidate &candidate, json::Path path) {
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("recipes", candidate.recipes) ||
      !fields.map("merged", candidate.merged))
    return false;
  for (Recipe &recipe : candidate.recipes)
    recipe = withoutRetired(std::move(recipe));
  return true;
}

bool suits(const Entry &entry, const LoopProfile &loop) {
  switch (entry.suits) {
  case Suits::InnerLoops:
    return loop.height == 1;

  case Suits::LoopNests:
    return loop.height >= 2;
  default:
    return true;
  }
}

bool suits(const Entry &entry, const FunctionProfile &function) {
  switch (entry.suits) {
  case Suits::Anything:
    return true;
  case Suits::Branches:
    return function.hardBranches > 0.001 * function.cost;
  case Suits::Calls:
    return function.callsMade > 0.0005 * function.cost || function.calls > 0.001 * function.cost;
  default:
    return llvm::any_of(function.loops, [&](const LoopProfile &loop) {
      return loop.cost >= hotLoopShare * function.cost && suits(entry, loop);
    });
  }
}

void applyTo(Recipe &recipe, const Recipe &general, const FunctionProfile &function) {
  for (const Choice &choice : general) {
    const Entry &entry = *findEntry(choice.entry);
    const std::optional<std::string> value = runnableValue(entry, choice.value);
    if (!value)
      continue;
    if (choice.function.empty())
      choose(recipe, {choice.entry, *value});
    else if (entry.scope != Scope::Loop && suits(entry, function))
      choose(recipe, {choice.entry, *value, function.name});
    else if (entry.scope == Scope::Loop)
      for (const LoopProfile &loop : function.loops)
        if (loop.cost >= hotLoopShare * function.cost && suits(entry, loop))
          choose(recipe, {choice.entry, *value, function.name, loop.index});
  }
}

Candidate specialise(const Recipe &general, const HotCode &code) {
  Candidate candidate(code.units.size());
  // However flat the profile, the hottest unit's hottest function counts as hot.
  const double least = std::min(hotFunctionShare * code.totalCost,
                                code.units.front().profile.functions.front().cost);
  for (auto [recipe, unit] : llvm::zip(candidate.recipes, code.units))
    for (const FunctionProfile &function : unit.profile.functions)
      if (function.cost >= least)
        applyTo(recipe, general, function);
  return normalised(candidate);
}

std::vector<Candidate> specialiseEach(const std::vector<Recipe> &recipes, const HotCode &code) {
  std::vector<Candidate> candidates;
  candidates.reserve(recipes.size());
  for (const Recipe &recipe : recipes)
    candidates.push_back(specialise(recipe, code));
  return candidates;
}

Recipe generalise(const Candidate &candidate, const HotCode &code) {
  Recipe general;
  const Recipe &recipe = candidate.recipes.front();
  const std::vector<FunctionProfile> &functions = code.units.front().profile.functions;
  const auto hottest = llvm::find_if(functions, [&](const FunctionProfile &function) {
    return llvm::is_contained(llvm::map_range(recipe, std::mem_fn(&Choice::function)),
                              function.name);
  });
  for (const Choice &choice : recipe)
    if (choice.function.empty())
      choose(general, choice);
    else if (hottest != functions.end() && choice.function == hottest->name)
      choose(general, {choice.entry, choice.value, hotCode, std::min(choice.loop, 0)});
  return normalised(general);
}

Candidate runnableHere(Candidate candidate) {
  for (Recipe &recipe : candidate.recipes) {
    for (Choice &choice : recipe)
      choice.value = runnableValue(*findEntry(choice.entry), choice.value).value_or("");
    std::erase_if(recipe, [](const Choice &choice) { return choice.value.empty(); });
  }
  return normalised(std::move(candidate));
}

Recipe restrictTo(Recipe recipe, const UnitProfile &profile) {
  std::erase_if(recipe, [&](const Choice &choice) {
    if (choice.function.empty())
      return false;
    const auto function =
        std::ranges::find(profile.functions, choice.function, &FunctionProfile::name);
    return function == profile.functions.end() ||
           !runsOnThisCpu(*findEntry(choice.entry), choice.value) ||
           (choice.loop >= 0 && std::ranges::find(function->loops, choice.loop,
                                                  &LoopProfile::index) == function->loops.end());
  });
  return normalised(std::move(recipe));
}

} // namespace ct
