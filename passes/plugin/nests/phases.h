#pragma once

#include "passes/plugin/nests/blocking.h"

#include <llvm/IR/PassManager.h>

namespace ct {

/// Polly's phases with blocking between its scheduler and its code generator, where the `polly`
/// pass has no hook. Leaves the function's analyses out of date.
void runPollyWithBlocking(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                          const Blocking &blocking);

} // namespace ct
