#include "passes/transforms/lanes/strips.h"

#include "passes/transforms/lanes/lane_flow.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace ct {

using namespace llvm;

namespace {

/// The values of the header's phis for the first iteration that is still to run.
using LoopState = MapVector<PHINode *, Slot>;
using Steps = DenseMap<const PHINode *, Value *>;

struct StripEnds {
  BasicBlock *done, *tooFewLeft, *gaveUp;
};

class StripWriter {
public:
  StripWriter(IRBuilder<> &builder, const LaneLoop &lanes, const Divergence &divergence,
              const LoopState &state, unsigned width, bool packs, StripEnds ends)
      : builder(builder), lanes(lanes), state(state), ends(ends),
        code(builder, lanes.loop, divergence, width, ends.gaveUp), memory(code, lanes, packs) {}

  void write(const Steps &steps) {
    for (const auto &[phi, slot] : state)
      if (lanes.inductions.contains(phi))
        code.define(phi, slot.get(), steps.lookup(phi));
    // A bound that is loaded must first be known to be clear of the cells.
    const bool isBoundFixed = lanes.loop.isLoopInvariant(lanes.test.bound);
    if (isBoundFixed)
      requireFullStrip();
    for (const Cell &cell : lanes.cells) {
      computeAtStart(cell.address());
      memory.openCell();
    }
    requireSameReloads();
    if (!isBoundFixed)
      requireFullStrip();
    taken = writeIteration(code, memory, lanes);
    memory.commit();
    finish();
  }

private:
  void computeAtStart(Value *value) {
    auto *step = dyn_cast<Instruction>(value);
    if (!step || !lanes.loop.contains(step) || isa<PHINode>(step) || !computed.insert(step).second)
      return;
    for (const auto &[condition, mustHold] : lanes.guards.lookup(step)) {
      computeAtStart(condition);
      code.giveUpIf(builder.CreateICmpNE(code.firstOf(condition), builder.getInt1(mustHold)));
    }
    for (Value *operand : step->operand_values())
      computeAtStart(operand);
    if (auto *load = dyn_cast<LoadInst>(step))
      memory.load(*load, nullptr);
    else
      code.compute(*step, nullptr);
  }

  void requireSameReloads() {
    for (PHINode *phi : make_first_range(state))
      if (code.divergence.of(phi).isUniform()) {
        Value *next = phi->getIncomingValueForBlock(lanes.loop.getLoopLatch());
        computeAtStart(next);
        Value *before = code.firstOf(phi);
        code.giveUpIf(builder.CreateICmpNE(before, code.firstOf(next)));
      }
  }

  /// The test holds in the first lane, and the counter reaches the bound in the last at the
  /// soonest.
  void requireFullStrip() {
    const auto [counter, bound, predicate] = lanes.test;
    computeAtStart(counter);
    computeAtStart(bound);
    const auto numberOf = [&](Value *value) {
      Value *first = code.firstOf(value);
      return first->getType()->isPointerTy() ? builder.CreatePtrToInt(first, builder.getInt64Ty())
                                             : first;
    };
    Value *from = numberOf(counter), *to = numberOf(bound);
    const int64_t step = code.divergence.of(counter).stride;
    Value *distance = step > 0 ? builder.CreateSub(to, from) : builder.CreateSub(from, to);
    Value *isFar = builder.CreateICmpUGE(
        distance, ConstantInt::get(distance->getType(), (code.width - 1) * std::abs(step)));
    BasicBlock *full = code.newBlock();
    builder.CreateCondBr(
        builder.CreateFreeze(builder.CreateAnd(isFar, builder.CreateICmp(predicate, from, to))),
        full, ends.tooFewLeft, MDBuilder(builder.getContext()).createBranchWeights(8, 1));
    builder.SetInsertPoint(full);
  }

  /// Of the lane that the serial work has come to.
  Value *inLane(Value *value, unsigned lane) {
    return serialValues.contains(value) ? serialValues.at(value) : code.laneOf(value, lane);
  }

  Value *pickByWay(PHINode &phi, unsigned lane) {
    Value *picked = inLane(phi.getIncomingValue(0), lane);
    for (const Use &incoming : drop_begin(phi.incoming_values())) {
      Value *took = builder.CreateExtractElement(
          taken.at({phi.getIncomingBlock(incoming), phi.getParent()}).get(), lane);
      picked = builder.CreateSelect(took, inLane(incoming, lane), picked);
    }
    return picked;
  }

  void doSerialWork(unsigned lane) {
    for (const auto &[phi, slot] : state)
      if (!lanes.inductions.contains(phi))
        serialValues[phi] = slot.get();
    for (Instruction *instruction : lanes.serial) {
      if (auto *phi = dyn_cast<PHINode>(instruction)) {
        Value *picked = pickByWay(*phi, lane);
        serialValues[phi] = picked;
        continue;
      }
      Instruction *copy = instruction->clone();
      for (Use &operand : copy->operands())
        operand.set(inLane(operand, lane));
      serialValues[instruction] = builder.Insert(copy);
    }
    for (const auto &[phi, slot] : state)
      if (!lanes.inductions.contains(phi))
        slot.set(inLane(phi->getIncomingValueForBlock(lanes.loop.getLoopLatch()), lane));
  }

  /// Whether the serial work of any lane, done by itself, would change what the loop carries.
  Value *wouldAnyLaneChange() {
    for (const auto &[phi, slot] : state)
      if (!lanes.inductions.contains(phi))
        code.define(phi, builder.CreateVectorSplat(code.width, slot.get()));
    for (Instruction *instruction : lanes.serial)
      code.compute(*instruction, nullptr);
    const auto bitsOf = [&](Value *value) {
      Type *bits = builder.getIntNTy(
          lanes.loop.getHeader()->getDataLayout().getTypeSizeInBits(value->getType()));
      return builder.CreateBitOrPointerCast(code.vectorOf(value), code.vectorType(bits));
    };
    Value *changes = Constant::getNullValue(code.vectorType(builder.getInt1Ty()));
    for (PHINode *phi : make_first_range(state))
      if (!lanes.inductions.contains(phi)) {
        Value *before = bitsOf(phi),
              *after = bitsOf(phi->getIncomingValueForBlock(lanes.loop.getLoopLatch()));
        changes =
            builder.CreateOr(changes, builder.CreateFreeze(builder.CreateICmpNE(before, after)));
      }
    return builder.CreateOrReduce(changes);
  }

  void finish() {
    const unsigned last = code.width - 1;
    code.branch(seldomChanges(lanes) ? wouldAnyLaneChange() : builder.getTrue(), [&] {
      for (unsigned lane = 0; lane < last; ++lane)
        doSerialWork(lane);
    });
    doSerialWork(last);
    for (const auto &[phi, slot] : state)
      if (lanes.inductions.contains(phi))
        slot.set(code.laneOf(phi, code.width));
    Value *counter = code.laneOf(lanes.test.counter, last);
    BasicBlock *leave = code.newBlock(), *exit = lanes.loop.getExitBlock();
    builder.CreateCondBr(
        builder.CreateICmp(lanes.test.predicate, counter, code.firstOf(lanes.test.bound)),
        ends.done, leave);
    builder.SetInsertPoint(leave);
    for (PHINode &phi : exit->phis())
      phi.addIncoming(inLane(phi.getIncomingValueForBlock(lanes.loop.getLoopLatch()), last), leave);
    builder.CreateBr(exit);
  }

  IRBuilder<> &builder;
  const LaneLoop &lanes;
  const LoopState &state;
  StripEnds ends;
  LaneBuilder code;
  LaneMemory memory;
  TakenEdges taken;
  DenseSet<const Instruction *> computed;
  DenseMap<const Value *, Value *> serialValues;
};

/// Makes the original loop start from `entry` and the state, and go to `resume` after `turns`.
void makeResumable(IRBuilder<> &builder, const Loop &loop, const LoopState &state,
                   const Slot &turns, BasicBlock *preheader, BasicBlock *entry,
                   BasicBlock *resume) {
  BasicBlock *header = loop.getHeader(), *latch = loop.getLoopLatch();
  BasicBlock *count = BasicBlock::Create(builder.getContext(), "lanes.count", header->getParent(),
                                         latch->getNextNode());
  BasicBlock *pause = BasicBlock::Create(builder.getContext(), "lanes.pause", header->getParent(),
                                         count->getNextNode());
  for (const auto &[phi, slot] : state) {
    builder.SetInsertPoint(entry);
    phi->setIncomingValueForBlock(preheader, slot.get());
    builder.SetInsertPoint(pause);
    slot.set(phi->getIncomingValueForBlock(latch));
    phi->replaceIncomingBlockWith(preheader, entry);
    phi->replaceIncomingBlockWith(latch, count);
  }
  builder.CreateBr(resume);
  builder.SetInsertPoint(entry);
  builder.CreateBr(header);

  builder.SetInsertPoint(count);
  Value *left = builder.CreateSub(turns.get(), builder.getInt64(1));
  turns.set(left);
  builder.CreateCondBr(builder.CreateIsNull(left), pause, header)
      ->copyMetadata(*latch->getTerminator(), LLVMContext::MD_loop);
  latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  latch->getTerminator()->replaceSuccessorWith(header, count);
}

} // namespace

void runInStrips(const LaneLoop &lanes, const StripWidths &widths) {
  Loop &loop = lanes.loop;
  const Divergence forWide(loop, lanes.loops, lanes.inductions, widths.awayFromBorders);
  const Divergence forNarrow(loop, lanes.loops, lanes.inductions, /*awayFromBorders=*/false);
  BasicBlock *preheader = loop.getLoopPreheader();
  IRBuilder<> builder(preheader->getTerminator());
  builder.SetCurrentDebugLocation(loop.getStartLoc());
  Steps steps;
  SCEVExpander expander(lanes.evolution, "step");
  for (const auto &[phi, step] : lanes.steps)
    steps[phi] =
        builder.CreateFreeze(expander.expandCodeFor(step, nullptr, builder.GetInsertPoint()));
  const auto newBlock = [&](const char *name) {
    return BasicBlock::Create(builder.getContext(), name, preheader->getParent(), loop.getHeader());
  };
  BasicBlock *wide = newBlock("lanes.wide"), *wideFailed = newBlock("lanes.wide.failed"),
             *narrow = newBlock("lanes.narrow"), *narrowDone = newBlock("lanes.narrow.done"),
             *narrowFailed = newBlock("lanes.narrow.failed"), *rest = newBlock("lanes.rest"),
             *original = newBlock("lanes.original");
  LoopState state;
  for (PHINode &phi : loop.getHeader()->phis())
    (state[&phi] = Slot(builder, phi.getType())).set(phi.getIncomingValueForBlock(preheader));
  const Slot narrowLeft(builder, builder.getInt64Ty()), turns(builder, builder.getInt64Ty()),
      backOff(builder, builder.getInt64Ty());
  backOff.set(builder.getInt64(widths.narrow));

  builder.SetInsertPoint(wide);
  if (widths.wide)
    StripWriter(builder, lanes, forWide, state, widths.wide, widths.packs,
                {wide, wideFailed, wideFailed})
        .write(steps);
  else
    builder.CreateBr(wideFailed);
  builder.SetInsertPoint(wideFailed);
  narrowLeft.set(builder.getInt64(std::max(1U, widths.wide / widths.narrow)));
  builder.CreateBr(narrow);

  builder.SetInsertPoint(narrow);
  StripWriter(builder, lanes, forNarrow, state, widths.narrow, widths.packs && !widths.wide,
              {narrowDone, rest, narrowFailed})
      .write(steps);
  builder.SetInsertPoint(narrowDone);
  backOff.set(builder.getInt64(widths.narrow));
  narrowLeft.set(builder.CreateSub(narrowLeft.get(), builder.getInt64(1)));
  builder.CreateCondBr(builder.CreateIsNull(narrowLeft.get()), wide, narrow);

  // Each failure in a row doubles the original loop's turn, so failures cost little.
  builder.SetInsertPoint(narrowFailed);
  turns.set(backOff.get());
  backOff.set(builder.CreateShl(backOff.get(), 1));
  builder.CreateBr(original);
  builder.SetInsertPoint(rest);
  turns.set(builder.getInt64(INT64_MAX));
  builder.CreateBr(original);

  makeResumable(builder, loop, state, turns, preheader, original, wide);
  preheader->getTerminator()->replaceSuccessorWith(loop.getHeader(), wide);
}

} // namespace ct
