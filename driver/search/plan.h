#pragma once

#include "passes/ir/profile.h"
#include "passes/recipe/catalogue.h"

namespace ct {

/// A unit that is worth tuning.
struct HotUnit {
  size_t unit = 0; ///< Index into Project::units.
  double share = 0;
  UnitProfile profile;
};

/// What the search knows of a program.
struct HotCode {
  std::vector<HotUnit> units; ///< Hottest first.
  double totalCost = 1;       ///< Of all the code that we compiled.
  bool canMerge = false;
  bool mergesSeveral = false; ///< Otherwise a merged plan only keeps a unit's symbols to itself.
};

/// A candidate for the whole program.
struct Plan {
  std::vector<Recipe> recipes; ///< One for each hot unit.
  bool merged = false;         ///< The hot units of each image are compiled as one.

  explicit Plan(size_t units = 0) : recipes(units) {}
  size_t size() const;
  auto operator<=>(const Plan &) const = default;
};

Plan normalised(Plan plan);
bool uses(const Plan &plan, llvm::StringRef entry);

/// One choice for each value of each entry, at however many sites; the least likely to pay first.
std::vector<Choice> distinctChoices(const Plan &plan);
/// Without those values of those entries, at any site.
Plan without(Plan plan, llvm::ArrayRef<Choice> choices);

llvm::json::Value toJSON(const Plan &plan);
bool fromJSON(const llvm::json::Value &value, Plan &plan, llvm::json::Path path);

bool suits(const Entry &entry, const FunctionProfile &function);
bool suits(const Entry &entry, const LoopProfile &loop);

/// Adds a knowledge base's recipe, whose choices are for `hotCode`, to one function and its unit.
void applyTo(Recipe &recipe, const Recipe &general, const FunctionProfile &function);

/// A knowledge base's recipe applied to every hot function.
Plan specialise(const Recipe &general, const HotCode &code);
std::vector<Plan> specialiseEach(const std::vector<Recipe> &recipes, const HotCode &code);

/// The choices for the hottest function that has any, and for its unit, without their names.
Recipe generalise(const Plan &plan, const HotCode &code);

/// Drops the choices for functions and loops that did not run, and those this CPU cannot check.
Recipe restrictTo(Recipe recipe, const UnitProfile &profile);

} // namespace ct
