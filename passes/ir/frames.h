#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/Error.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace ct {

/// The bytes of the function's fixed-size stack slots.
uint64_t frameBytes(const llvm::Function &function);

/// Those that may be on the stack many times over: by calls in this module, or by way of others.
llvm::DenseSet<const llvm::Function *> mayRecurse(llvm::Module &module);

/// Whether the function or one that it calls keeps more than a few words in arrays on the stack.
bool reachesBuffer(const llvm::Function &function);

/// Keeps LLVM's inliner from putting large frames into functions that may recurse.
void protectRecursion(llvm::Module &module);

/// Refuses growth that could overflow a thread's stack where the baseline did not.
llvm::Error checkFrameGrowth(const llvm::Function &function, uint64_t before, uint64_t after);

} // namespace ct
