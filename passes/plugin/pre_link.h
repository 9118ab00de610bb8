#pragma once

#include "passes/recipe/recipe.h"

#include <llvm/Passes/PassBuilder.h>

namespace ct {

/// Writes what `-flto=thin` with the workload's profile would make of a module fresh from the front
/// end, which stays as it is. Only choices that were `carried` over to edited code have a part in
/// that, so one thin link serves all candidates.
llvm::Error writePreLinkBitcode(const llvm::Module &module, const BoundRecipe &bound,
                                const Recipe &carried, llvm::PassBuilder &builder,
                                llvm::OptimizationLevel level, llvm::StringRef path);

} // namespace ct
