#pragma once

#include "passes/estimate/frequencies.h"

namespace llvm {
class ScalarEvolution;
class TargetTransformInfo;
} // namespace llvm

namespace ct {

/// Adds the features that today's CPUs need: vector width, LLVM's cost model, dependence chains,
/// strides, working sets and spills, and the estimate of cycles that follows from them.
void addCpuFeatures(const llvm::Function &function, const llvm::LoopInfo &loops,
                    llvm::ScalarEvolution &evolution, const llvm::TargetTransformInfo &target,
                    const BlockEstimates &blocks, CodeFeatures &features);

} // namespace ct
