// An outer-loop vectoriser. Each lane takes one iteration of a loop and runs the loops inside it in
// source order, so every floating-point sum keeps its bits. lane_loop.h tells why it is safe.
#pragma once

#include "passes/transforms/pass_runner.h"

namespace ct {

/// Widens the outermost loop of each nest that allows it, and remarks on each loop. Returns whether
/// the function changed; it then needs simplifying.
llvm::Expected<bool> widenLoops(llvm::Function &function, const Recipe &choices,
                                PassRunner &runner);

} // namespace ct
