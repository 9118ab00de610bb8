#pragma once

// A recipe names functions as the front end emits them, but most choices are carried out after
// inlining, when the code of `blur` may be part of `main`. So functions and loops are marked at the
// start, and the marks later lead to the containing functions: the functions that hold the code by
// then.

#include "passes/recipe/recipe.h"

#include <set>

namespace llvm {
class Function;
class LoopInfo;
class Module;
} // namespace llvm

namespace ct {

/// Marks the functions that the workload ran, and the chosen functions with their loops. With
/// `anyMayBeChosen`, all that ran count as chosen.
void markSites(llvm::Module &module, const BoundRecipe &bound, bool anyMayBeChosen = false);
/// Adds the early loop hints, and unmarks the functions that the recipe does not name. Returns the
/// others, in module order.
std::vector<llvm::Function *> chooseSites(llvm::Module &module, const Recipe &recipe);
/// The marked functions whose code the module holds, inlined or not.
std::set<std::string> sitesIn(llvm::Module &module);
void removeMarks(llvm::Module &module);

/// These also answer for the copies that LLVM makes of a function.
bool workloadRan(const llvm::Function &function);
/// The function's name in the recipe; empty if it is not in it.
llvm::StringRef siteName(const llvm::Function &function);

/// The choices at exactly this site.
Recipe choicesAt(const Recipe &recipe, llvm::StringRef function, int loop = -1);

/// The names of the chosen functions whose choices apply to this one: its own first, then, if the
/// workload ran it, those whose loops it holds, in recipe order.
std::vector<llvm::StringRef> chosenFunctionsIn(const llvm::Function &function,
                                               const llvm::LoopInfo &loops, const Recipe &recipe);

/// For each entry, the function-scope choice of the first guest that has one.
Recipe mergedChoices(const Recipe &recipe, llvm::ArrayRef<llvm::StringRef> inlined);

} // namespace ct
