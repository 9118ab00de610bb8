#pragma once

#include "passes/transforms/pass_runner.h"

namespace ct {

/// Runs Polly on one function, as its choices say. Returns whether it generated loops, which then
/// need simplifying.
llvm::Expected<bool> runPolly(llvm::Function &function, const Recipe &choices, PassRunner &runner);

} // namespace ct
