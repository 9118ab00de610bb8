#include "passes/transforms/lanes/lane_flow.h"

namespace ct {

using namespace llvm;

namespace {

class FlowWriter {
public:
  FlowWriter(LaneBuilder &code, LaneMemory &memory, const LaneLoop &lanes)
      : code(code), builder(code.builder), divergence(code.divergence), memory(memory),
        lanes(lanes), credit(builder, builder.getInt64Ty()) {}

  TakenEdges write() {
    for (const Instruction *instruction : lanes.serial)
      if (const auto *phi = dyn_cast<PHINode>(instruction))
        for (const BasicBlock *from : phi->blocks())
          (taken[{from, phi->getParent()}] = Slot(builder, code.vectorType(builder.getInt1Ty())))
              .clear();
    credit.set(builder.getInt64(startingCredit * code.width));
    for (const BasicBlock *block : divergence.blocks)
      if (divergence.isPartial(block))
        waiting[block] = Slot(builder, code.vectorType(builder.getInt1Ty()));
      else
        copies[block] = code.newBlock();
    BasicBlock *end = code.newBlock();
    builder.CreateBr(copies.at(lanes.loop.getHeader()));
    for (BasicBlock *block : divergence.blocks) {
      if (divergence.isPartial(block))
        continue;
      builder.SetInsertPoint(copies.at(block));
      writeInstructions(*block, nullptr);
      if (block == lanes.loop.getLoopLatch())
        builder.CreateBr(end);
      else if (divergence.splits(block))
        writeSplit(*block);
      else
        writeCommonBranch(*block);
    }
    builder.SetInsertPoint(end);
    return taken;
  }

private:
  static constexpr uint64_t startingCredit = 64;

  void writeInstructions(BasicBlock &block, Value *mask) {
    if (isGivenUp(block)) {
      code.giveUpIf(builder.getTrue());
      return;
    }
    for (Instruction &instruction : drop_end(block)) {
      builder.SetCurrentDebugLocation(instruction.getDebugLoc());
      if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
        if (&block != lanes.loop.getHeader())
          code.receive(*phi);
      } else if (auto *load = dyn_cast<LoadInst>(&instruction)) {
        memory.load(*load, mask);
      } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
        memory.store(*store, mask);
      } else if (!lanes.serial.contains(&instruction) &&
                 kindOfCall(instruction) != CallKind::Hint) {
        code.compute(instruction, mask);
      }
    }
  }

  void takeEdge(const BasicBlock &from, BasicBlock &to, Value *mask) {
    // The lanes that are not in a loop need nothing of its header.
    const bool isHeader = lanes.loops.isLoopHeader(&to);
    for (PHINode &phi : to.phis())
      code.handOver(phi, phi.getIncomingValueForBlock(&from), isHeader ? nullptr : mask);
    if (isHeader && !lanes.loops.getLoopFor(&to)->contains(&from))
      memory.enter(*lanes.loops.getLoopFor(&to));
    if (const auto edge = taken.find({&from, &to}); edge != taken.end())
      edge->second.set(code.withLanes(edge->second.get(), mask));
    if (divergence.isPartial(&to))
      waiting.at(&to).set(code.withLanes(waiting.at(&to).get(), mask));
  }

  void writeCommonBranch(BasicBlock &block) {
    auto &branch = *cast<BranchInst>(block.getTerminator());
    SmallVector<BasicBlock *, 2> edges;
    for (unsigned way = 0; way < branch.getNumSuccessors(); ++way)
      edges.push_back(code.newBlock());
    if (branch.isConditional())
      builder.CreateCondBr(code.firstOf(branch.getCondition()), edges[0], edges[1],
                           branch.getMetadata(LLVMContext::MD_prof));
    else
      builder.CreateBr(edges[0]);
    for (const auto &[way, edge] : enumerate(edges)) {
      builder.SetInsertPoint(edge);
      takeEdge(block, *branch.getSuccessor(way), nullptr);
      builder.CreateBr(copies.at(branch.getSuccessor(way)));
    }
  }

  /// Sends the lanes of the mask on to the blocks that they wait for.
  void sendOn(BasicBlock &block, Value *mask) {
    auto &branch = *cast<BranchInst>(block.getTerminator());
    const auto take = [&](unsigned way, Value *those) {
      takeEdge(block, *branch.getSuccessor(way), those);
    };
    if (!branch.isConditional()) {
      take(0, mask);
    } else if (divergence.of(branch.getCondition()).isUniform()) {
      code.branch(
          code.firstOf(branch.getCondition()), [&] { take(0, mask); }, [&] { take(1, mask); });
    } else {
      Value *holds = code.vectorOf(branch.getCondition());
      for (const auto &[way, those] : enumerate(std::array{holds, builder.CreateNot(holds)}))
        take(way, mask ? builder.CreateLogicalAnd(mask, those) : those);
    }
  }

  /// For blocks that no lane is in or waits for, but for the header of their loop.
  void reset(ArrayRef<BasicBlock *> blocks, const BasicBlock *header) {
    for (const BasicBlock *block : blocks) {
      for (const Instruction &instruction : *block)
        if (VectorType::isValidElementType(instruction.getType()))
          code.forget(&instruction);
      if (block == header)
        continue;
      waiting.at(block).clear();
      for (const PHINode &phi : block->phis())
        code.forgetIncoming(phi);
    }
  }

  void writeSplit(BasicBlock &block) {
    BasicBlock *meeting = divergence.meetingAfter(&block);
    const std::vector<BasicBlock *> blocks = divergence.between(&block, meeting);
    reset(blocks, nullptr);
    for (const PHINode &phi : meeting->phis())
      code.forgetIncoming(phi);
    sendOn(block, nullptr);
    writeInTurn(blocks, *lanes.loops.getLoopFor(&block));
    builder.CreateBr(copies.at(meeting));
  }

  void writeInTurn(ArrayRef<BasicBlock *> blocks, const Loop &scope) {
    for (BasicBlock *block : blocks) {
      const Loop &own = *lanes.loops.getLoopFor(block);
      if (&own != &scope && own.getParentLoop() == &scope && own.getHeader() == block)
        writePartialLoop(own);
      if (&own != &scope || block == scope.getHeader())
        continue;
      Value *mask = waiting.at(block).get();
      code.branch(builder.CreateOrReduce(mask), [&] {
        writeInstructions(*block, mask);
        sendOn(*block, mask);
      });
    }
  }

  /// A loop of one block needs no mask until a lane leaves it.
  void writeRoundsOfAllLanes(BasicBlock &block) {
    auto &branch = *cast<BranchInst>(block.getTerminator());
    BasicBlock *round = code.newBlock(), *again = code.newBlock(), *parting = code.newBlock();
    builder.CreateBr(round);
    builder.SetInsertPoint(round);
    writeInstructions(block, nullptr);
    builder.CreateCondBr(
        code.surelyInAllLanes(branch.getCondition(), branch.getSuccessor(0) == &block), again,
        parting);
    builder.SetInsertPoint(again);
    takeEdge(block, block, nullptr);
    credit.set(builder.CreateAdd(credit.get(), builder.getInt64(code.width / 2)));
    builder.CreateBr(round);
    builder.SetInsertPoint(parting);
    waiting.at(&block).clear();
    sendOn(block, nullptr);
  }

  void writePartialLoop(const Loop &inner) {
    BasicBlock &header = *inner.getHeader();
    if (inner.getNumBlocks() == 1)
      code.branch(builder.CreateAndReduce(waiting.at(&header).get()),
                  [&] { writeRoundsOfAllLanes(header); });
    std::vector<BasicBlock *> blocks = divergence.blocks;
    std::erase_if(blocks, [&](const BasicBlock *block) { return !inner.contains(block); });
    BasicBlock *test = code.newBlock(), *body = code.newBlock(), *after = code.newBlock();
    builder.CreateBr(test);
    builder.SetInsertPoint(test);
    Value *mask = waiting.at(&header).get();
    builder.CreateCondBr(builder.CreateOrReduce(mask), body, after);

    builder.SetInsertPoint(body);
    requireBusyLanes(mask);
    reset(blocks, &header);
    waiting.at(&header).clear();
    writeInstructions(header, mask);
    sendOn(header, mask);
    writeInTurn(blocks, inner);
    builder.CreateBr(test);
    builder.SetInsertPoint(after);
  }

  /// The original loop is the faster while most lanes wait for a few.
  void requireBusyLanes(Value *mask) {
    Value *busy = builder.CreateUnaryIntrinsic(
        Intrinsic::ctpop, builder.CreateBitCast(mask, builder.getIntNTy(code.width)));
    Value *earned = builder.CreateSub(builder.CreateZExt(busy, builder.getInt64Ty()),
                                      builder.getInt64(std::max(2U, code.width / 4)));
    Value *left = builder.CreateAdd(credit.get(), earned);
    credit.set(left);
    code.giveUpIf(builder.CreateIsNeg(left));
  }

  LaneBuilder &code;
  IRBuilder<> &builder;
  const Divergence &divergence;
  LaneMemory &memory;
  const LaneLoop &lanes;
  DenseMap<const BasicBlock *, BasicBlock *> copies; ///< Of the blocks that all lanes run together.
  DenseMap<const BasicBlock *, Slot> waiting; ///< The lanes that are due to run each other one.
  Slot credit;
  TakenEdges taken;
};

} // namespace

TakenEdges writeIteration(LaneBuilder &code, LaneMemory &memory, const LaneLoop &lanes) {
  return FlowWriter(code, memory, lanes).write();
}

} // namespace ct
