#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/IR/DebugLoc.h>

namespace llvm {
class BasicBlock;
}

namespace ct {

/// Says what became of a loop, in a remark that `-Rpass=clang-tune` shows and `explain` repeats.
void remarkOnLoop(const llvm::DebugLoc &place, const llvm::BasicBlock *header,
                  const llvm::Twine &text);

} // namespace ct
