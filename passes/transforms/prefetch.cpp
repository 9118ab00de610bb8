// No CPU can foresee `table[hash(text[i])]`, but the program can: the same arithmetic on the next
// element tells the next place. So the steps from each *key* to the table's address are copied:
//
//   prefetch(&table[hash(text[i + distance])]);
//
// That needs no loop, so it also serves a function that is called once for each position. The copy
// must not fault at the array's end, and so a key is read ahead only within its own page.

#include "passes/transforms/prefetch.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/TargetParser/Triple.h>

#include <cmath>

namespace ct {

using namespace llvm;

namespace {

constexpr uint64_t pageBytes = 4096, firstLevelCacheBytes = 32 << 10;
/// Steps from a key: 0 for a value that does not depend on one, `unknowable` and more for one that
/// cannot be computed ahead.
constexpr unsigned unknowable = 16;

/// Whether the step is one of those that hash functions are made of.
bool scatters(const Instruction &step) {
  using enum Instruction::BinaryOps;
  const auto *factor =
      step.getOpcode() == Mul ? dyn_cast<ConstantInt>(step.getOperand(1)) : nullptr;
  return (factor && factor->getValue().getActiveBits() > 16) || step.getOpcode() == Xor ||
         step.getOpcode() == URem;
}

class Prefetcher {
public:
  Prefetcher(const Function &function, Lookups wanted, unsigned distance)
      : layout(function.getParent()->getDataLayout()), wanted(wanted), distance(distance) {}

  /// In an order that has operands first.
  void visit(Instruction &instruction) {
    steps[&instruction] = stepsTo(instruction);
    if (steps[&instruction] > 1 &&
        (scatters(instruction) ||
         any_of(instruction.operands(), [&](const Use &from) { return hashes.contains(from); })))
      hashes.insert(&instruction);
    if (Value *address = getLoadStorePointerOperand(&instruction);
        address && !instruction.isVolatile())
      if (Instruction *place = pickedPlace(address);
          place && hashes.contains(place) == (wanted == Lookups::Hashed))
        places.insert(place);
  }

  void addPrefetches() {
    for (Instruction *place : places) {
      auto *address = cast<Instruction>(ahead(place));
      IRBuilder<> builder(address->getNextNode());
      builder.CreateIntrinsic(Intrinsic::prefetch, address->getType(),
                              {builder.CreateFreeze(address), /*read*/ builder.getInt32(0),
                               /*into every cache*/ builder.getInt32(3),
                               /*data*/ builder.getInt32(1)});
    }
  }

private:
  bool moves(const Value *value) const {
    return steps.lookup(value) > 0 && steps.lookup(value) < unknowable;
  }

  unsigned stepsTo(Instruction &instruction) const {
    if (isa<PHINode>(instruction))
      return 0;
    unsigned most = 0;
    for (const Value *operand : instruction.operands())
      most = std::max(most, steps.lookup(operand));
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (most == 0)
      return load && strideOf(*load) > 0;
    return canCopy(instruction) ? std::min(most + 1, unknowable) : unknowable;
  }

  bool canCopy(const Instruction &step) const {
    if (const auto *load = dyn_cast<LoadInst>(&step))
      return tableSlotOf(*load) != nullptr;
    // The original has just shown that its divisor is not zero.
    const bool keepsDivisor = step.getOpcode() == Instruction::URem && !moves(step.getOperand(1));
    return (keepsDivisor || isSafeToSpeculativelyExecute(&step)) && !step.mayReadOrWriteMemory() &&
           !step.getType()->isVectorTy();
  }

  /// The bytes from a key to the next one; 0 for a load that is no key, such as a field's.
  uint64_t strideOf(const LoadInst &load) const {
    const Value *address = load.getPointerOperand();
    if (!load.isSimple() || !load.getType()->isIntegerTy() ||
        load.getType()->getIntegerBitWidth() > 64 || load.getPointerAddressSpace() != 0 ||
        isa<AllocaInst>(getUnderlyingObject(address)))
      return 0;
    const auto *step = dyn_cast<GEPOperator>(address);
    for (; step && step->hasAllConstantIndices(); step = dyn_cast<GEPOperator>(address))
      address = step->getPointerOperand();
    const uint64_t alignment = load.getAlign().value();
    uint64_t stride = 0;
    if (step)
      for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index)
        if (!isa<Constant>(index.getOperand()))
          stride = std::max<uint64_t>(index.getSequentialElementStride(layout), alignment);
    if (const auto *cursor = dyn_cast<PHINode>(address))
      for (const Value *next : cursor->incoming_values())
        if (APInt offset(64, 0);
            next->stripAndAccumulateConstantOffsets(layout, offset, true) == cursor &&
            offset.isStrictlyPositive())
          stride = offset.getZExtValue();
    // A word at any address is a window on a run of bytes.
    return stride == 0 && alignment == 1 && load.getType()->getIntegerBitWidth() > 8 ? 1 : stride;
  }

  /// The bits that can be set in a value.
  APInt maskOf(const Value *value) const { return ~computeKnownBits(value, layout).Zero; }

  /// How far from its base an address can be; without bound if an index may be negative.
  double reachOf(const GEPOperator &address) const {
    double bytes = 0;
    for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
      const APInt most = maskOf(index.getOperand());
      if (most.isNegative())
        return HUGE_VAL;
      bytes +=
          index.isStruct()
              ? layout.getStructLayout(index.getStructType())->getElementOffset(most.getZExtValue())
              : most.roundToDouble() * index.getSequentialElementStride(layout).getFixedValue();
    }
    return bytes;
  }

  /// For a load from a global table that no value of its index's bits can leave: its address.
  const GetElementPtrInst *tableSlotOf(const LoadInst &load) const {
    const auto *address = dyn_cast<GetElementPtrInst>(load.getPointerOperand());
    const auto *table = address ? dyn_cast<GlobalVariable>(address->getPointerOperand()) : nullptr;
    if (!table || !load.isSimple() || !load.getType()->isIntegerTy() || table->isThreadLocal() ||
        table->hasExternalWeakLinkage() || !table->getValueType()->isSized())
      return nullptr;
    const double end =
        reachOf(*cast<GEPOperator>(address)) + layout.getTypeStoreSize(load.getType());
    return end <= layout.getTypeAllocSize(table->getValueType()) ? address : nullptr;
  }

  /// The part of an access's address that keys pick, if that can be far from the last one. Of
  /// `buckets[hash][i]` that is the bucket.
  Instruction *pickedPlace(Value *address) const {
    for (auto *step = dyn_cast<GetElementPtrInst>(address); step;
         step = dyn_cast<GetElementPtrInst>(step->getPointerOperand())) {
      if (any_of(step->indices(), [&](const Use &index) { return moves(index); }))
        return moves(address) && step->getAddressSpace() == 0 && isLarge(*step)
                   ? cast<Instruction>(address)
                   : nullptr;
      if (!step->hasAllConstantIndices())
        address = step->getPointerOperand();
    }
    return nullptr;
  }

  bool isLarge(const GetElementPtrInst &address) const {
    const Value *table = getUnderlyingObject(&address);
    bool canBeNull = false, canBeFreed = false;
    const uint64_t bytes =
        isa<GlobalVariable, AllocaInst>(table)
            ? table->getPointerDereferenceableBytes(layout, canBeNull, canBeFreed)
            : 0;
    return (bytes == 0 || bytes > firstLevelCacheBytes) &&
           reachOf(cast<GEPOperator>(address)) > firstLevelCacheBytes;
  }

  /// Each copy goes right after its original, where all that it needs is at hand.
  Value *ahead(Value *value) {
    if (!moves(value))
      return value;
    if (Value *known = copies.lookup(value))
      return known;
    auto *original = cast<Instruction>(value);
    IRBuilder<> builder(original->getNextNode());
    Value *copy = nullptr;
    if (auto *load = dyn_cast<LoadInst>(original))
      copy = steps.lookup(load) == 1 ? readKeyAhead(builder, *load) : lookUpAhead(builder, *load);
    else
      copy = copyOf(builder, *original, [&](Value *operand) { return ahead(operand); });
    return copies[value] = copy;
  }

  /// What held for the original's operands need not hold for the copy's.
  static Value *copyOf(IRBuilder<> &builder, const Instruction &original,
                       function_ref<Value *(Value *)> replace) {
    Instruction *copy = original.clone();
    for (Use &operand : copy->operands())
      operand = replace(operand);
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndMetadata();
    return builder.Insert(copy);
  }

  /// Volatile, since the address may lie outside the array.
  Value *readKeyAhead(IRBuilder<> &builder, LoadInst &key) const {
    const uint64_t offset = std::min(distance * strideOf(key), pageBytes / 2);
    const uint64_t last = offset + layout.getTypeStoreSize(key.getType()) - 1;
    Value *here = builder.CreatePtrToInt(key.getPointerOperand(), builder.getInt64Ty());
    Value *fits = builder.CreateICmpULT(builder.CreateAnd(here, pageBytes - 1),
                                        builder.getInt64(pageBytes - last));
    Value *there =
        builder.CreateSelect(fits, builder.CreateAdd(here, builder.getInt64(offset)), here);
    return builder.CreateFreeze(builder.CreateAlignedLoad(
        key.getType(), builder.CreateIntToPtr(there, builder.getPtrTy()), Align(1), true));
  }

  Value *lookUpAhead(IRBuilder<> &builder, LoadInst &load) {
    Value *address = copyOf(builder, *tableSlotOf(load), [&](Value *index) {
      return moves(index) ? builder.CreateAnd(builder.CreateFreeze(ahead(index)), maskOf(index))
                          : index;
    });
    return builder.CreateAlignedLoad(load.getType(), address, Align(1));
  }

  const DataLayout &layout;
  Lookups wanted;
  unsigned distance;
  DenseMap<const Value *, unsigned> steps;
  DenseSet<const Value *> hashes;
  SetVector<Instruction *> places;
  DenseMap<const Value *, Value *> copies;
};

} // namespace

void prefetchAhead(Function &function, Lookups wanted, unsigned distance) {
  // Other CPUs can guard memory in smaller pieces than a page.
  const Triple target(function.getParent()->getTargetTriple());
  if (target.getArch() != Triple::x86_64 || target.isX32())
    return;
  Prefetcher prefetcher(function, wanted, distance);
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block)
      prefetcher.visit(instruction);
  prefetcher.addPrefetches();
}

} // namespace ct
