#include "passes/transforms/remarks.h"

#include <llvm/IR/BasicBlock.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/LLVMContext.h>

namespace ct {

void remarkOnLoop(const llvm::DebugLoc &place, const llvm::BasicBlock *header,
                  const llvm::Twine &text) {
  header->getContext().diagnose(llvm::OptimizationRemark("clang-tune", "Loop", place, header)
                                << text.str());
}

} // namespace ct
