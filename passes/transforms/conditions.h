#pragma once

namespace llvm {
class Function;
}

namespace ct {

/// Declares the function's conditions unpredictable, which makes LLVM form conditional moves and
/// keep them. Tests that leave a loop are left alone.
void preferSelects(llvm::Function &function);

/// Turns the scalar selects in loops into branches. Any later clean-up would undo it.
void preferBranches(llvm::Function &function);

} // namespace ct
