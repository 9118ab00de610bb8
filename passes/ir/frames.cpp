#include "passes/ir/frames.h"

#include "passes/ir/calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/InstIterator.h>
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

DenseSet<const Function *> mayRecurse(Module &module) {
  DenseSet<const Function *> found, callOut;
  for (const auto &[function, isRecursive] : calleesFirst(module)) {
    if (any_of(instructions(*function), [&](const Instruction &instruction) {
          const auto *call = dyn_cast<CallBase>(&instruction);
          const Function *callee = directCallee(instruction);
          return call && !call->isInlineAsm() &&
                 (!callee || callOut.contains(callee) || found.contains(callee) ||
                  (callee->isDeclaration() && !callee->isIntrinsic()));
        }))
      callOut.insert(function);
    if (isRecursive || (callOut.contains(function) && function->getName() != "main"))
      found.insert(function);
  }
  return found;
}

bool reachesBuffer(const Function &function) {
  constexpr uint64_t fewWords = 64;
  SetVector<const Function *> reached;
  reached.insert(&function);
  for (size_t next = 0; next < reached.size(); ++next)
    for (const Instruction &instruction : instructions(*reached[next]))
      if (const auto *slot = dyn_cast<AllocaInst>(&instruction)) {
        const std::optional<TypeSize> size = slot->getAllocationSize(function.getDataLayout());
        if (!size || size->getKnownMinValue() > fewWords)
          return true;
      } else if (const Function *callee = directCallee(instruction)) {
        reached.insert(callee);
      }
  return false;
}

void protectRecursion(Module &module) {
  // LLVM has this limit itself, but only for a function that calls itself by name.
  const std::string limit = std::to_string(InlineConstants::TotalAllocaSizeRecursiveCaller);
  const DenseSet<const Function *> protect = mayRecurse(module);
  for (Function &function : module)
    if (protect.contains(&function) &&
        !function.hasFnAttribute(InlineConstants::MaxInlineStackSizeAttributeName))
      function.addFnAttr(InlineConstants::MaxInlineStackSizeAttributeName, limit);
}

Error checkFrameGrowth(const Function &function, uint64_t before, uint64_t after) {
  constexpr uint64_t limit = 512 * 1024;
  if (after <= before + limit)
    return Error::success();
  return createStringError("the stack frame of " + function.getName() + " would grow by " +
                           Twine((after - before) / 1024) + " KB");
}

} // namespace ct
