#pragma once

#include "passes/estimate/estimate.h"

namespace llvm {
class BasicBlock;
}

namespace ct {

/// Adds a block that runs `runs` times to the four classes of features of Dubach et al., section 4.
void addOperations(const llvm::BasicBlock &block, double runs, CodeFeatures &features);

} // namespace ct
