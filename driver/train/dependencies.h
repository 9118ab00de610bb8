#pragma once

#include "passes/recipe/recipe.h"

namespace ct {

/// The paper's update by rules. Its own rules place analyses and the verifier, which LLVM now does
/// by itself; ours move a pass that prepares code in front of the first that needs it so, at the
/// same site and place. No pass is added or dropped.
Recipe followDependencies(Recipe recipe);

} // namespace ct
