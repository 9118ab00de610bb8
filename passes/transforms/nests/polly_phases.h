#pragma once

#include <llvm/IR/PassManager.h>

namespace polly {
class Dependences;
class Scop;
} // namespace polly

namespace ct {

using Rescheduler = llvm::function_ref<void(polly::Scop &, const polly::Dependences &)>;

/// Polly's phases with a step of ours between its scheduler and its code generator, where its
/// passes have no hook. Leaves the function's analyses out of date.
void runPollyWith(Rescheduler reschedule, llvm::Function &function,
                  llvm::FunctionAnalysisManager &analyses);

} // namespace ct
