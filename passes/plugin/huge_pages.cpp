// A program that walks megabytes at random misses the TLB on most steps, and takes a fault for each
// 4 KB that it first touches. Many Linux systems give 2 MB pages only to memory that asks for them:
//
//   p = malloc(n);   becomes   p = malloc(isLarge(n) ? whole(n) : n);
//                              if (isLarge(n)) madvise(p, whole(n), MADV_HUGEPAGE);

#include "passes/plugin/huge_pages.h"

#include "passes/ir/allocations.h"
#include "passes/plugin/hosts.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace ct {

using namespace llvm;

namespace {

constexpr uint64_t pageBytes = 4096, allocatorHeaderBytes = 64;
/// From Linux's system call table and mman-common.h.
constexpr uint64_t madviseCall = 28, adviceHugePage = 14, adviceCollapse = 25;

/// The system call itself, since the library's function would set `errno` where it is refused.
void emitMadvise(IRBuilder<> &builder, Value *start, Value *bytes, uint64_t advice) {
  Type *word = builder.getInt64Ty();
  builder.CreateCall(InlineAsm::get(FunctionType::get(word, {word, word, word, word}, false),
                                    "syscall", "={ax},{ax},{di},{si},{dx},~{rcx},~{r11},~{memory}",
                                    /*hasSideEffects=*/true),
                     {builder.getInt64(madviseCall), start, bytes, builder.getInt64(advice)});
}

Value *emitRoundedDown(IRBuilder<> &builder, Value *value, uint64_t step) {
  return builder.CreateAnd(value, ~(step - 1));
}

void emitAdvice(IRBuilder<> &builder, Value *block, Value *size) {
  Value *address = builder.CreatePtrToInt(block, size->getType());
  Value *start = emitRoundedDown(builder, address, pageBytes);
  emitMadvise(builder, start, builder.CreateSub(builder.CreateAdd(address, size), start),
              adviceHugePage);
}

/// The allocator's header has already given the start of the block a small page. That would keep
/// the first 2 MB from being one huge page until the kernel came by to join them.
void emitCollapse(IRBuilder<> &builder, Value *block) {
  Value *start =
      emitRoundedDown(builder, builder.CreatePtrToInt(block, builder.getInt64Ty()), pageBytes);
  Value *isAligned = builder.CreateICmpEQ(start, emitRoundedDown(builder, start, hugePageBytes));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isAligned, builder.GetInsertPoint(), false));
  emitMadvise(builder, start, builder.getInt64(hugePageBytes), adviceCollapse);
}

/// Linux puts a mapping of whole huge pages on their boundary, and the header is part of it.
Value *emitWholePages(IRBuilder<> &builder, Value *size) {
  Value *end = builder.CreateAdd(size, builder.getInt64(allocatorHeaderBytes + hugePageBytes - 1));
  return builder.CreateSub(emitRoundedDown(builder, end, hugePageBytes),
                           builder.getInt64(allocatorHeaderBytes));
}

Instruction *placeAfter(CallBase &call) {
  auto *invoke = dyn_cast<InvokeInst>(&call);
  if (!invoke)
    return call.getNextNode();
  return &*SplitEdge(invoke->getParent(), invoke->getNormalDest())->getFirstInsertionPt();
}

void advise(const Allocation &allocation) {
  CallBase &call = *allocation.call;
  IRBuilder<> builder(&call);
  Value *size = allocation.emitSize(builder);
  Value *isLarge = emitIsLarge(builder, size);
  const auto replaceIfLarge = [&](unsigned argument, Value *value) {
    call.setArgOperand(argument,
                       builder.CreateSelect(isLarge, value, call.getArgOperand(argument)));
  };
  if (allocation.mayGrow) {
    size = emitWholePages(builder, size);
    replaceIfLarge(allocation.sizeArgument, size);
    if (allocation.isCounted)
      replaceIfLarge(allocation.sizeArgument + 1, builder.getInt64(1));
  }

  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(isLarge, placeAfter(call), false,
                                MDBuilder(call.getContext()).createUnlikelyBranchWeights()));
  Value *isNew = allocation.isStored ? builder.CreateIsNull(&call) : builder.CreateIsNotNull(&call);
  if (allocation.isResize)
    isNew = builder.CreateAnd(isNew, builder.CreateICmpNE(&call, call.getArgOperand(0)));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isNew, builder.GetInsertPoint(), false));
  Value *block = &call;
  if (allocation.isStored)
    block = builder.CreateLoad(builder.getPtrTy(), call.getArgOperand(0));
  emitAdvice(builder, block, size);
  if (allocation.mayGrow)
    emitCollapse(builder, block);
}

void adviseAtStart(Module &module, ArrayRef<GlobalVariable *> arrays) {
  IRBuilder<> builder(module.getContext());
  Function *constructor = Function::createWithDefaultAttr(
      FunctionType::get(builder.getVoidTy(), false), GlobalValue::InternalLinkage, 0,
      "clang_tune.advise", &module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", constructor));
  for (GlobalVariable *array : arrays)
    emitAdvice(builder, array,
               builder.getInt64(module.getDataLayout().getTypeAllocSize(array->getValueType())));
  builder.CreateRetVoid();
  appendToGlobalCtors(module, constructor, /*Priority=*/101);
}

} // namespace

void adviseHugePages(Module &module) {
  const Triple target(module.getTargetTriple());
  if (target.getArch() != Triple::x86_64 || !target.isOSLinux() || target.isX32())
    return;
  for (Function &function : module)
    if (workloadRan(function))
      for (const Allocation &allocation : allocationsIn(function))
        advise(allocation);
  if (const std::vector<GlobalVariable *> arrays = largeArraysIn(module); !arrays.empty())
    adviseAtStart(module, arrays);
}

} // namespace ct
