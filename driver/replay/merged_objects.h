#pragma once

#include "driver/replay/project.h"
#include "passes/recipe/recipe.h"

namespace ct {

/// A compile of merged units, which can take as long as the rest of the build. Its object is kept
/// in the state folder, so that a link in which none of the units changed need not repeat it.
class MergedCompile {
public:
  /// `unit` is any of the members, since they share their flags.
  MergedCompile(const Unit &unit, Path bitcode, BoundRecipe bound);

  /// Returns whether the recipe was applied.
  llvm::Expected<bool> run(const Path &object) const;
  /// For an object that this compile gave. One that cannot be kept is compiled again.
  void keep(const Path &object) const;

private:
  llvm::Expected<Path> keptFile() const;

  const Unit &unit;
  Path bitcode;
  BoundRecipe bound;
};

} // namespace ct
