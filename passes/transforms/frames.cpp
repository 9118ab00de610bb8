#include "passes/transforms/frames.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace ct {

using namespace llvm;

uint64_t frameBytes(const Function &function) {
  uint64_t bytes = 0;
  for (const Instruction &instruction : function.getEntryBlock())
    if (const auto *slot = dyn_cast<AllocaInst>(&instruction))
      if (std::optional<TypeSize> size = slot->getAllocationSize(function.getDataLayout()))
        bytes += size->getKnownMinValue();
  return bytes;
}

Error checkFrameGrowth(const Function &function, uint64_t before, uint64_t after) {
  constexpr uint64_t limit = 512 * 1024;
  if (after <= before + limit)
    return Error::success();
  return createStringError("the stack frame of " + function.getName() + " would grow by " +
                           Twine((after - before) / 1024) + " KB");
}

} // namespace ct
