// Two kinds of floating-point code give bits that depend on how they are optimised.
//
// *Loose* code lets the compiler choose: it has fast-math flags, a pragma that allows a sum to be
// reordered, or a call that a vector library may replace.
//
// A *foldable* operation rounds differently when the compiler works it out than when the program
// does: `a * b + c`, or a call such as `sinf`. Whether its operands are known depends on inlining
// and unrolling. *Pinning* makes it give its run-time result in either case.
#pragma once

namespace llvm {
class Function;
class TargetLibraryInfo;
} // namespace llvm

namespace ct {

/// For code fresh from the front end, where a pragma's loop may yet get a sum by inlining.
bool mayBeLoose(llvm::Function &function, const llvm::TargetLibraryInfo *library);
/// For code after inlining.
bool isLoose(llvm::Function &function, const llvm::TargetLibraryInfo &library);

bool hasFoldables(const llvm::Function &function);
/// Whether unrolling, or inlining at link time, could still make a foldable's operands known.
bool mayYetFold(const llvm::Function &function, bool linkTimeFollows);

void pinFoldables(llvm::Function &function);
/// Rounds each product, as a CPU without FMA does, wherever the code ends up.
void splitMultiplyAdds(llvm::Function &function);

/// Whether the function's CPU rounds `a * b + c` once.
bool fusesMultiplyAdds(const llvm::Function &function);

} // namespace ct
