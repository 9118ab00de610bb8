// No CPU can foresee `table[hash(text[i])]`, but the program can: the same arithmetic on the next
// element tells the next place. So the steps from each *key* to the table's address are copied:
//
//   prefetch(&table[hash(text[i + distance])]);
//
// A key is read ahead only where the loop is sure to read it itself, and never beyond its last one.

#include "passes/transforms/prefetch.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <cmath>

namespace ct {

using namespace llvm;

namespace {

constexpr uint64_t firstLevelCacheBytes = 32 << 10;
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
  Prefetcher(Function &function, Lookups wanted, unsigned distance, PassRunner &runner)
      : layout(function.getDataLayout()), loops(runner.analysis<LoopAnalysis>(function)),
        dominators(runner.analysis<DominatorTreeAnalysis>(function)),
        evolution(runner.analysis<ScalarEvolutionAnalysis>(function)),
        expander(evolution, "keys", false), wanted(wanted), distance(distance) {}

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
      return load && lastAddressOf(*load);
    return canCopy(instruction) ? std::min(most + 1, unknowable) : unknowable;
  }

  bool canCopy(const Instruction &step) const {

    // The original has just shown that its divisor is not zero.
    const bool keepsDivisor = step.getOpcode() == Instruction::URem && !moves(step.getOperand(1));
    return (keepsDivisor || isSafeToSpeculativelyExecute(&step)) && !step.mayReadOrWriteMemory() &&
           step.getType()->isIntOrPtrTy();
  }

  /// Whether every iteration that the loop's count promises runs to its end, with no call that
  /// could unmap memory, and no other thread to wait for.
  static bool runsUndisturbed(const Loop &loop) {
    return all_of(loop.blocks(), [](const BasicBlock *block) {
      return all_of(*block, [](const Instruction &step) {
        return isGuaranteedToTransferExecutionToSuccessor(&step) && !step.isAtomic() &&
               !step.isVolatile() &&
               (!isa<CallBase>(step) || isa<IntrinsicInst>(step) || !step.mayWriteToMemory());
      });
    });
  }

  /// For a load that every iteration of a counted loop makes, a fixed step further on: where the
  /// last one reads. Null for any other load.
  const SCEV *lastAddressOf(LoadInst &load) const {
    const Loop *loop = loops.getLoopFor(load.getParent());
    if (!loop || !load.isSimple() || !load.getType()->isIntegerTy() || !loop->isInnermost() ||
        !loop->getLoopPredecessor() || !loop->getLoopLatch() ||
        loop->getExitingBlock() != loop->getLoopLatch() ||
        !dominators.dominates(load.getParent(), loop->getLoopLatch()))
      return nullptr;
    const auto *address = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(load.getPointerOperand()));
    const SCEV *repeats = evolution.getBackedgeTakenCount(loop);
    if (!address || address->getLoop() != loop || stepOf(load) <= 0 ||
        isa<SCEVCouldNotCompute>(repeats) || !runsUndisturbed(*loop))
      return nullptr;
    const SCEV *last = address->evaluateAtIteration(repeats, evolution);
    return expander.isSafeToExpandAt(last, loop->getLoopPredecessor()->getTerminator()) ? last
                                                                                        : nullptr;
  }

  /// In bytes; 0 if it is not fixed, or is too long to follow.
  int64_t stepOf(LoadInst &key) const {
    const auto *step =
        dyn_cast<SCEVConstant>(cast<SCEVAddRecExpr>(evolution.getSCEV(key.getPointerOperand()))
                                   ->getStepRecurrence(evolution));
    return step && step->getAPInt().isSignedIntN(24) ? step->getAPInt().getSExtValue() : 0;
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
      copy = readKeyAhead(builder, *load);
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

  Value *readKeyAhead(IRBuilder<> &builder, LoadInst &key) {
    // An unrolled loop takes several keys in one step.
    const int64_t step = stepOf(key),
                  bytes =
                      static_cast<int64_t>(layout.getTypeStoreSize(key.getType()).getFixedValue());
    const int64_t offset = step * divideCeilSigned(int64_t{distance} * std::min(bytes, step), step);
    Value *last = expander.expandCodeFor(
        lastAddressOf(key), nullptr,
        loops.getLoopFor(key.getParent())->getLoopPredecessor()->getTerminator());
    Value *further = builder.CreatePtrAdd(key.getPointerOperand(), builder.getInt64(offset));
    Value *there = builder.CreateSelect(builder.CreateICmpULT(further, last), further, last);
    return builder.CreateFreeze(builder.CreateAlignedLoad(key.getType(), there, key.getAlign()));
  }

  const DataLayout &layout;
  const LoopInfo &loops;
  const DominatorTree &dominators;
  ScalarEvolution &evolution;
  SCEVExpander expander;
  Lookups wanted;
  unsigned distance;
  DenseMap<const Value *, unsigned> steps;
  DenseSet<const Value *> hashes;
  SetVector<Instruction *> places;
  DenseMap<const Value *, Value *> copies;
};

} // namespace

void prefetchAhead(Function &function, Lookups wanted, unsigned distance, PassRunner &runner) {
  Prefetcher prefetcher(function, wanted, distance, runner);
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block)
      prefetcher.visit(instruction);
  prefetcher.addPrefetches();
}

} // namespace ct
