#include "passes/profile/probes.h"

#include "passes/profile/tally.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace ct {
namespace {

using namespace llvm;

/// The names are those of runtime/abi.h.
void probe(Instruction &before, StringRef name, ArrayRef<Value *> values) {
  IRBuilder<> builder(&before);
  SmallVector<Value *> arguments;
  for (Value *value : values)
    arguments.push_back(value->getType()->isPointerTy()
                            ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                            : builder.CreateZExtOrTrunc(value, builder.getInt64Ty()));
  const SmallVector<Type *> types(arguments.size(), builder.getInt64Ty());
  // Bound at load time, a call saves the jump through the linkage table.
  const AttributeList attributes =
      AttributeList::get(before.getContext(), AttributeList::FunctionIndex,
                         {Attribute::NoUnwind, Attribute::NonLazyBind});
  builder.CreateCall(before.getModule()->getOrInsertFunction(
                         name, FunctionType::get(builder.getVoidTy(), types, false), attributes),
                     arguments);
}

void probeSweep(MemIntrinsic &call, Value *address, bool writes) {
  if (!isStackSlot(address))
    probe(call, "clang_tune_sweep",
          {address, call.getLength(), ConstantInt::getBool(call.getContext(), writes)});
}

void probeInstruction(Instruction &instruction) {
  if (Value *address = getLoadStorePointerOperand(&instruction)) {
    if (!isStackSlot(address))
      probe(instruction, isa<LoadInst>(instruction) ? "clang_tune_read" : "clang_tune_write",
            address);
  } else if (auto *sweep = dyn_cast<MemIntrinsic>(&instruction)) {
    if (auto *copy = dyn_cast<MemTransferInst>(sweep))
      probeSweep(*sweep, copy->getRawSource(), false);
    probeSweep(*sweep, sweep->getRawDest(), true);
  } else if (auto *branch = dyn_cast<BranchInst>(&instruction)) {
    if (branch->isConditional())
      probe(instruction, "clang_tune_branch", branch->getCondition());
  } else if (isa<SwitchInst, IndirectBrInst>(instruction)) {
    probe(instruction, "clang_tune_jump", instruction.getOperand(0));
  } else if (auto *call = dyn_cast<CallBase>(&instruction); call && call->isIndirectCall()) {
    probe(instruction, "clang_tune_jump", call->getCalledOperand());
  }
}

} // namespace

void addProbes(Function &function) {
  // The loader runs a resolver before calls to the runtime can work.
  if (any_of(function.users(), IsaPred<GlobalIFunc>))
    return;
  for (Instruction *instruction : to_vector(make_pointer_range(instructions(function))))
    probeInstruction(*instruction);
}

} // namespace ct
