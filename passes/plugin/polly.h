#pragma once

#include "passes/plugin/pass_runner.h"

namespace ct {

/// Runs Polly on one function, as its choices say, and cleans up after it.
llvm::Error runPolly(llvm::Function &function, const Recipe &choices, PassRunner &runner);

} // namespace ct
