#pragma once

#include "passes/recipe/recipe.h"

namespace llvm {
class Module;
}

namespace ct {

/// The least count among the counters that make up 99% of all.
uint64_t hotCountOf(llvm::ArrayRef<const Counts *> units);

/// Gives a module fresh from the front end the workload's entry counts, branch weights and value
/// profiles. Code that the workload did not run gets no count, and so is not cold. Fails if the
/// counts do not fit the code.
llvm::Error annotateWithProfile(llvm::Module &module, const BoundRecipe &bound);

} // namespace ct
