#pragma once

#include "passes/transforms/pass_runner.h"

namespace ct {

/// A select waits for both of its values, and a branch that is predicted only for one. This turns
/// selects into branches until no loop, nor the code outside loops, would take more than 1.5 times
/// as long as with branches that always go the cheap way. With `onlyForced`, it leaves those that
/// were not declared unpredictable.
void boundSelectCost(llvm::Function &function, bool onlyForced, PassRunner &runner);

} // namespace ct
