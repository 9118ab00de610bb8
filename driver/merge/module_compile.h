#pragma once

#include "driver/merge/thin_link.h"
#include "passes/recipe/recipe.h"

namespace ct {

/// Of the members' recipes, what can change this module. For a function that several name, its own
/// unit's choices win, then the first in the link.
Recipe recipeFor(const LinkedModule &module, const Image &image,
                 const std::map<UnitId, Recipe> &recipes);

/// The compile of a merged module. Its object can be kept in the state folder, so that a later link
/// compiles only the modules that changed.
struct ModuleCompile {
  const Record &link; ///< It runs in the link's folder.
  Arguments flags;    ///< See CompilerCall::backEndFlags.
  Path bitcode;
  Recipe recipe;

  llvm::Error run(const Path &object, const Limits &limits, bool pretendOldCpu = false) const;
  llvm::Error runUnlessKept(const Path &object) const;
  /// For an object that this compile gave. One that cannot be kept is compiled again.
  void keep(const Path &object) const;
};

/// Bounds the objects that are kept.
void pruneKeptObjects();

} // namespace ct
