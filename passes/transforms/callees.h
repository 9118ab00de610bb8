#pragma once

#include "passes/ir/layout.h"

namespace ct {

/// Turns the indirect calls of a module fresh from the front end into guarded direct calls of their
/// likely targets, which can then be inlined.
///
/// No target was recorded. But a function's entries that no direct call explains came through a
/// pointer, and mostly one function of the call's type has about as many as the call ran. A wrong
/// guess costs a comparison.
void promoteLikelyCallees(llvm::Module &module, const Flows &flows);

} // namespace ct
