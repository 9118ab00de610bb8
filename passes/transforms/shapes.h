// Blocked or widened loops pay for their set-up only if they run long. So a function's tuned copy
// is for calls whose hot loops are about as long as the workload's, or simply long. Other calls
// run clang's own code.
#pragma once

#include "passes/transforms/pass_runner.h"

namespace llvm {
class Instruction;
class Loop;
class LoopInfo;
} // namespace llvm

namespace ct {

/// `LoopSite::leastTrips` for the hot loops of a function fresh from the front end.
llvm::DenseMap<const llvm::Loop *, unsigned> leastTripsOf(llvm::Function &function,
                                                          const llvm::LoopInfo &loops,
                                                          llvm::ArrayRef<uint64_t> counters);

/// Begins the function with a test that its loops are long enough, as far as its arguments tell.
/// Returns the last instruction of that, which has the answer; null if they tell nothing.
llvm::Instruction *addShapeTest(llvm::Function &function, PassRunner &runner);

} // namespace ct
