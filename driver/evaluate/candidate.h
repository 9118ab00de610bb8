#pragma once

#include "driver/profile/hot_code.h"
#include "passes/recipe/catalogue.h"

namespace ct {

/// One way to compile the whole program.
struct Candidate {
  IdVector<HotUnitId, Recipe> recipes;
  bool merged = false; ///< The hot units of each image go through ThinLTO, always with the profile.

  explicit Candidate(size_t units = 0) : recipes(units) {}
  size_t size() const;
  auto operator<=>(const Candidate &) const = default;
};

Candidate normalised(Candidate candidate);
bool uses(const Candidate &candidate, llvm::StringRef entry);

/// One choice for each value of each entry, at however many sites; the least likely to pay first.
std::vector<Choice> distinctChoices(const Candidate &candidate);
/// Without those values of those entries, at any site.
Candidate without(Candidate candidate, llvm::ArrayRef<Choice> choices);

llvm::json::Value toJSON(const Candidate &candidate);
bool fromJSON(const llvm::json::Value &value, Candidate &candidate, llvm::json::Path path);

bool suits(const Entry &entry, const FunctionProfile &function);
bool suits(const Entry &entry, const LoopProfile &loop);

/// Adds a knowledge base's recipe, whose choices are for `hotCode`, to one function and its unit.
void applyTo(Recipe &recipe, const Recipe &general, const FunctionProfile &function);

/// A knowledge base's recipe applied to every hot function.
Candidate specialise(const Recipe &general, const HotCode &code);
std::vector<Candidate> specialiseEach(const std::vector<Recipe> &recipes, const HotCode &code);

/// The choices for the hottest function that has any, and for its unit, without their names.
Recipe generalise(const Candidate &candidate, const HotCode &code);

/// With the best clones that this CPU can run in place of those that it cannot.
Candidate runnableHere(Candidate candidate);

/// Drops the choices for functions and loops that did not run, and those this CPU cannot check.
Recipe restrictTo(Recipe recipe, const UnitProfile &profile);

} // namespace ct
