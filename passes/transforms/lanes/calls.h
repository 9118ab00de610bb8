// The calls that a strip can make.
#pragma once

#include <llvm/IR/Instructions.h>

namespace llvm {
class TargetLibraryInfo;
}

namespace ct {

enum class CallKind {
  None,       ///< It is no call.
  Hint,       ///< A strip leaves it out.
  Exact,      ///< An intrinsic whose vector form gives the same bits.
  Root,       ///< `sqrt`, which sets errno for a negative number. A strip gives up on one.
  Pure,       ///< It is made lane by lane.
  SetsErrno,  ///< Likewise. A strip gives up on a NaN, so that only ERANGE is set, in any order.
  ComplexFix, ///< What a complex product needs after a NaN. A strip gives up in its block.
  Other,
};

/// By its name and attributes; `isKnownCall` tells whether the name can be trusted.
CallKind kindOfCall(const llvm::Instruction &instruction);
bool isKnownCall(const llvm::CallBase &call, const llvm::TargetLibraryInfo &library);

bool isGivenUp(const llvm::BasicBlock &block);

} // namespace ct
