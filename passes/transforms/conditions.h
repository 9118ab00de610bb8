#pragma once

#include <vector>

namespace llvm {
class Function;
class Instruction;
class SelectInst;
class Use;
} // namespace llvm

namespace ct {

/// Declares the function's conditions unpredictable, which makes LLVM form conditional moves and
/// keep them. Tests that leave a loop are left alone.
void preferSelects(llvm::Function &function);

/// Takes back those declarations from the branches that are left, so that the linker's optimiser
/// makes no selects that we have not weighed.
void settleBranches(llvm::Function &function);

/// Puts the work for each value behind its own way. Any later clean-up would undo it.
void turnIntoBranch(llvm::SelectInst &select);

/// The instructions that only make this operand of a select, each before those that it uses.
std::vector<llvm::Instruction *> workFor(const llvm::Use &value);

/// Turns the scalar selects in loops  into branches.
void preferBranches(llvm::Function &function);

} // namespace ct
