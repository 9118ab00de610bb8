#pragma once

#include "passes/estimate/estimate.h"

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class BasicBlock;
class Function;
class LoopInfo;
} // namespace llvm

namespace ct {

struct BlockEstimate {
  double runs = 0;
  double sourceTrips = 0; ///< Of the loop in the source that its work comes from.
  double lanes = 1;       ///< How many of that loop's iterations one run does.
};
using BlockEstimates = llvm::DenseMap<const llvm::BasicBlock *, BlockEstimate>;

/// How often each block of an optimised function runs, if the function is entered `calls` times.
BlockEstimates estimateBlocks(llvm::Function &function, const llvm::LoopInfo &loops, double calls,
                              const Origins &origins);

} // namespace ct
