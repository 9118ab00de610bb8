#pragma once

#include "passes/recipe/recipe.h"

namespace llvm {
class Module;
}

namespace ct {

/// Gives a module fresh from the front end the workload's entry counts and branch weights, for
/// profile-guided optimisation. Code that the workload did not run gets no count, and so is not
/// cold. Fails if the counts do not fit the code.
llvm::Error annotateWithCounts(llvm::Module &module, const Counts &counts);

} // namespace ct
