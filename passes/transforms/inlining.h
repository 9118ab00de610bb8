#pragma once

#include "passes/recipe/recipe.h"

namespace llvm {
class Function;
}

namespace ct {

/// Carries out `inline` and `inline-callees`, by attributes that clang's inliners then obey.
llvm::Error applyInlining(llvm::ArrayRef<llvm::Function *> chosen, const Recipe &recipe);

} // namespace ct
