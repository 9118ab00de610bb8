#pragma once

#include "passes/transforms/pass_runner.h"

namespace ct {

/// A call of `sqrt` may set errno, which keeps Polly and the vectoriser away from its loop. Where
/// nothing in a nest can see errno, this takes the root by instruction, notes whether an argument
/// was negative, and sets errno on leaving the nest. Returns whether it changed anything.
llvm::Expected<bool> deferErrno(llvm::Function &function, PassRunner &runner);

} // namespace ct
