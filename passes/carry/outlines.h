#pragma once

#include "passes/profile/profile.h"

namespace llvm {
class Module;
}

namespace ct {

/// Makes a profile ready for the cache: rounds its counts, and returns its functions' outlines.
/// `module` is the one that was profiled, and `totalCost` that of the program.
Outlines outlineAndRound(llvm::Module &module, UnitProfile &profile, double totalCost);

/// Gives each function of `fresh` what `stored` has for it, unless its code changed or a count that
/// is nearly hot has doubled or halved. So a new profile changes few lines of the cache.
void keepWhatHolds(BoundRecipe &fresh, const BoundRecipe &stored);

} // namespace ct
