#pragma once

#include <llvm/Support/Error.h>

namespace llvm {
class Function;
}

namespace ct {

/// The bytes of the function's fixed-size stack slots.
uint64_t frameBytes(const llvm::Function &function);

/// Refuses growth that could overflow a thread's stack where the baseline did not.
llvm::Error checkFrameGrowth(const llvm::Function &function, uint64_t before, uint64_t after);

} // namespace ct
