#include "passes/transforms/lanes/lane_loop.h"

#include "passes/transforms/lanes/cells.h"
#include "passes/transforms/loop_hints.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace ct {

using namespace llvm;

namespace {

bool fitsInLane(const Type &type) {
  return type.isVoidTy() || type.isLabelTy() || type.isFloatTy() || type.isDoubleTy() ||
         (type.isIntegerTy() && type.getIntegerBitWidth() <= 64) ||
         (type.isPointerTy() && type.getPointerAddressSpace() == 0);
}

Error requireLaneForm(const Instruction &instruction, const TargetLibraryInfo &library) {
  const CallKind kind = kindOfCall(instruction);
  if (kind == CallKind::Hint ||
      (!instruction.isTerminator() && isGivenUp(*instruction.getParent())))
    return Error::success();
  if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    if (!isKnownCall(*call, library) || kind == CallKind::ComplexFix)
      return createStringError("it calls " +
                               (call->getCalledFunction()
                                    ? demangle(call->getCalledFunction()->getName())
                                    : "through a pointer") +
                               "; let that be inlined, or move it out of the loop");
  } else if (isa<SwitchInst>(instruction)) {
    return createStringError("it has a switch; use if and else");
  } else if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, PHINode,
                  GetElementPtrInst, LoadInst, StoreInst, BranchInst>(instruction) ||
             instruction.getOpcode() == Instruction::FRem || instruction.isVolatile() ||
             instruction.isAtomic()) {
    return createStringError(
        "it has an operation that is volatile, atomic or without a vector form");
  }
  const bool isOddAccess =
      isa<LoadInst, StoreInst>(instruction) &&
      instruction.getDataLayout().getTypeSizeInBits(getLoadStoreType(&instruction)) !=
          instruction.getDataLayout().getTypeAllocSizeInBits(getLoadStoreType(&instruction));
  if (isOddAccess || !fitsInLane(*instruction.getType()) ||
      !all_of(instruction.operand_values(),
              [](const Value *operand) { return fitsInLane(*operand->getType()); }))
    return createStringError("it has a value that is no plain number or pointer");
  return Error::success();
}

/// A lane may run only what the original loop is sure to run: no earlier iteration may leave it, or
/// stay in an inner loop for ever.
Error requireSimpleFlow(Loop &loop, LoopInfo &loops, ScalarEvolution &evolution) {
  constexpr unsigned mostBlocks = 100;
  if (loop.getNumBlocks() > mostBlocks)
    return createStringError("it is too large");
  if (!loop.getLoopLatch() || loop.getExitingBlock() != loop.getLoopLatch())
    return createStringError("it can be left early, by a break, a return or an exception; test "
                             "before the loop, and drop asserts and at()");
  LoopBlocksRPO order(&loop);
  order.perform(&loops);
  for (const Loop *inner : loop.getLoopsInPreorder()) {
    if (const std::optional<LoopSite> site = siteOf(*inner);
        site ? site->index < 0 : hasPragma(*inner))
      return createStringError("it has a pragma; remove it");
    if (!inner->isLoopSimplifyForm() || inner->hasNoExitBlocks() ||
        containsIrreducibleCFG<const BasicBlock *>(order, loops) ||
        (inner != &loop && !isMustProgress(inner) &&
         isa<SCEVCouldNotCompute>(evolution.getSymbolicMaxBackedgeTakenCount(inner))))
      return createStringError("it has a goto, or a loop that need not end");
  }
  return Error::success();
}

/// Whether nothing that it comes from depends on the iteration, but for what is in memory.
bool isReloaded(const Value *value, const Loop &loop, unsigned depth = 0) {
  constexpr unsigned mostDepth = 6;
  const auto *step = dyn_cast<Instruction>(value);
  if (!step || !loop.contains(step))
    return depth > 0;
  return depth < mostDepth && !isa<PHINode>(step) &&
         all_of(
             step->operand_values(),
             [&](const Value *operand) { return isReloaded(operand, loop, depth + 1); });
}

/// Null unless it grows by the same amount in each iteration.
const SCEV *stepOf(PHINode &phi, const Loop &loop, ScalarEvolution &evolution) {
  const auto *series = phi.getType()->isIntOrPtrTy() && !phi.getType()->isIntegerTy(1)
                           ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi))
                           : nullptr;
  return series && series->getLoop() == &loop && series->isAffine()
             ? series->getStepRecurrence(evolution)
             : nullptr;
}

void findInductions(LaneLoop &lanes, ScalarEvolution &evolution) {
  const Loop &loop = lanes.loop;
  const SCEVExpander expander(evolution, "step");
  for (PHINode &phi : loop.getHeader()->phis()) {
    const SCEV *step = stepOf(phi, loop, evolution);
    if (const auto *constant = dyn_cast_if_present<SCEVConstant>(step)) {
      lanes.inductions[&phi] = {Spread::Fixed, constant->getAPInt().getSExtValue()};
    } else if (step && expander.isSafeToExpandAt(step, loop.getLoopPreheader()->getTerminator())) {
      lanes.inductions[&phi] = {Spread::Strided};
      lanes.steps[&phi] = step;
    } else if (phi.getType()->isIntOrPtrTy() &&
               isReloaded(phi.getIncomingValueForBlock(loop.getLoopLatch()), loop)) {
      lanes.inductions[&phi] = {};
    }
  }
}

Expected<LoopTest> loopTestOf(const Loop &loop, const Divergence &divergence) {
  constexpr int64_t mostStep = 1 << 20;
  const auto &branch = *cast<BranchInst>(loop.getLoopLatch()->getTerminator());
  if (auto *comparison = dyn_cast<ICmpInst>(branch.getCondition())) {
    LoopTest test{comparison->getOperand(0), comparison->getOperand(1),
                  loop.contains(branch.getSuccessor(0)) ? comparison->getPredicate()
                                                        : comparison->getInversePredicate()};
    if (divergence.of(test.counter).isUniform())
      test = {test.bound, test.counter, CmpInst::getSwappedPredicate(test.predicate)};
    const auto [kind, step] = divergence.of(test.counter);
    const bool rises = ICmpInst::isLT(test.predicate) || ICmpInst::isLE(test.predicate);
    const bool falls = ICmpInst::isGT(test.predicate) || ICmpInst::isGE(test.predicate);
    if (kind == Spread::Fixed && step != 0 && step > -mostStep && step < mostStep &&
        loop.getHeader()->getDataLayout().getTypeSizeInBits(test.counter->getType()) >= 32 &&
        divergence.of(test.bound).isUniform() &&
        (test.predicate == CmpInst::ICMP_NE || (step > 0 ? rises : falls)))
      return test;
  }
  return createStringError(
      "it does not count towards a bound in constant steps; keep the bound in a local");
}

Error findSerialWork(LaneLoop &lanes, const Divergence &divergence) {
  DenseSet<const Value *> carried;
  for (const PHINode &phi : lanes.loop.getHeader()->phis())
    if (!lanes.inductions.contains(&phi))
      carried.insert(&phi);
  for (BasicBlock *block : divergence.blocks)
    for (Instruction &instruction : *block) {
      if ((block == lanes.loop.getHeader() && isa<PHINode>(instruction)) ||
          kindOfCall(instruction) == CallKind::Hint ||
          none_of(instruction.operand_values(),
                  [&](const Value *operand) { return carried.contains(operand); }))
        continue;
      if (lanes.loops.getLoopFor(block) != &lanes.loop || isGivenUp(*block) ||
          instruction.mayReadOrWriteMemory() ||
          !(isa<PHINode>(instruction) || isSafeToSpeculativelyExecute(&instruction)))
        return createStringError("each iteration needs a variable that the one before it set; give "
                                 "each its own, and add those up after the inner loops");
      carried.insert(&instruction);
      lanes.serial.insert(&instruction);
    }
  return Error::success();
}

} // namespace

bool seldomChanges(const LaneLoop &lanes) {
  return !lanes.serial.empty() && all_of(lanes.serial, [](const Instruction *instruction) {
    const auto *call = dyn_cast<CallInst>(instruction);
    return isa<SelectInst, CmpInst, MinMaxIntrinsic>(instruction) ||
           (call && is_contained({Intrinsic::minnum, Intrinsic::maxnum}, call->getIntrinsicID()));
  });
}

Expected<LaneLoop> examineLoop(Loop &loop, PassRunner &runner) {
  Function &function = *loop.getHeader()->getParent();
  LoopInfo &loops = runner.analysis<LoopAnalysis>(function);
  ScalarEvolution &evolution = runner.analysis<ScalarEvolutionAnalysis>(function);
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      if (Error error =
              requireLaneForm(instruction, runner.analysis<TargetLibraryAnalysis>(function)))
        return error;
  if (Error error = requireSimpleFlow(loop, loops, evolution))
    return error;

  LaneLoop lanes(loop, loops, evolution);
  findInductions(lanes, evolution);
  const Divergence divergence(loop, loops, lanes.inductions, /*awayFromBorders=*/false);
  if (Error error = loopTestOf(loop, divergence).moveInto(lanes.test))
    return error;
  if (Error error = findSerialWork(lanes, divergence))
    return error;
  if (Error error = findCells(lanes, divergence, runner))
    return error;
  return lanes;
}

} // namespace ct
