#pragma once

#include "passes/recipe/recipe.h"

#include <llvm/Passes/PassBuilder.h>

namespace ct {

/// Writes what `-flto=thin` with the workload's profile would make of a module fresh from the front
/// end. No choice has a part in it, so one thin link serves all candidates. The module stays as it
/// is.
llvm::Error writePreLinkBitcode(const llvm::Module &module, const BoundRecipe &bound,
                                llvm::PassBuilder &builder, llvm::OptimizationLevel level,
                                llvm::StringRef path);

} // namespace ct
