#include "passes/ir/allocations.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace ct {
namespace {

using namespace llvm;

constexpr std::pair<StringLiteral, Allocation> allocators[] = {
    {"malloc", {.sizeArgument = 0, .mayGrow = true}},
    {"calloc", {.sizeArgument = 0, .isCounted = true, .mayGrow = true}},
    {"realloc", {.sizeArgument = 1, .mayGrow = true, .isResize = true}},
    {"aligned_alloc", {.sizeArgument = 1}},
    {"posix_memalign", {.sizeArgument = 2, .isStored = true}},
    {"_Znwm", {.sizeArgument = 0}},
    {"_Znam", {.sizeArgument = 0}},
};

/// Old C may declare these functions with other types.
bool hasLibraryTypes(const Allocation &allocation) {
  const CallBase &call = *allocation.call;
  const unsigned sizes = 1 + allocation.isCounted;
  return call.arg_size() == allocation.sizeArgument + sizes &&
         all_of(drop_begin(call.args(), allocation.sizeArgument),
                [](const Use &size) { return size->getType()->isIntegerTy(64); }) &&
         (allocation.isStored ? call.getType()->isIntegerTy() : call.getType()->isPointerTy()) &&
         (!(allocation.isStored || allocation.isResize) ||
          call.getArgOperand(0)->getType()->isPointerTy());
}

bool isSurelySmall(const Allocation &allocation) {
  double bytes = 1;
  for (const Use &argument : drop_begin(allocation.call->args(), allocation.sizeArgument))
    if (const auto *factor = dyn_cast<ConstantInt>(argument))
      bytes *= factor->getZExtValue();
    else
      return false;
  return 2 * bytes < hugePageBytes;
}

} // namespace

Value *Allocation::emitSize(IRBuilder<> &builder) const {
  Value *size = call->getArgOperand(sizeArgument);
  if (!isCounted)
    return size;
  return builder.CreateIntrinsic(
      Intrinsic::umul_fix_sat, size->getType(),
      {size, call->getArgOperand(sizeArgument + 1), builder.getInt32(0)});
}

std::vector<Allocation> allocationsIn(Function &function) {
  std::vector<Allocation> found;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    const Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!callee || !callee->isDeclaration() || call->isMustTailCall())
      continue;
    for (auto [name, allocation] : allocators) {
      allocation.call = call;
      if (name == callee->getName() && !call->isNoBuiltin() && hasLibraryTypes(allocation) &&
          !isSurelySmall(allocation))
        found.push_back(allocation);
    }
  }
  return found;
}

Value *emitIsLarge(IRBuilder<> &builder, Value *size) {
  // A size beyond the address space is left to fail as it would, and cannot wrap when it grows.
  return builder.CreateICmpULT(builder.CreateSub(size, builder.getInt64(hugePageBytes / 2)),
                               builder.getInt64(uint64_t{1} << 47));
}

std::vector<GlobalVariable *> largeArraysIn(Module &module) {
  std::vector<GlobalVariable *> arrays;
  for (GlobalVariable &global : module.globals())
    if (global.hasInitializer() && global.getInitializer()->isNullValue() && !global.isConstant() &&
        !global.isThreadLocal() && !global.hasSection() && global.getAddressSpace() == 0 &&
        module.getDataLayout().getTypeAllocSize(global.getValueType()) >= 2 * hugePageBytes)
      arrays.push_back(&global);
  return arrays;
}

} // namespace ct
