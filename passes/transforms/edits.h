// Some choices apply only to code that is as it was verified, with all that is inlined into it. So
// edited functions get a mark that the inliner hands on to their callers, in any unit.
#pragma once

#include "passes/recipe/recipe.h"

#include <set>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace ct {

/// False if the module has a sampled profile of the user's, under which the mark has a meaning.
bool canMarkEdits(const llvm::Module &module);
/// Marks all functions but these.
void markEdited(llvm::Module &module, const std::set<std::string> &verified);
void unmarkEdited(llvm::Module &module);
bool isEdited(const llvm::Function &function);

/// Those of the choices that may be applied to the function.
Recipe allowedIn(const llvm::Function &function, Recipe choices);

/// Keeps a verified function whose nests are to be rewritten from being inlined into edited code,
/// where it would lose that. Its site must be marked.
void keepNestsFromEdits(llvm::Module &module, const Recipe &recipe);

} // namespace ct
