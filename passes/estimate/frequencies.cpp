// Work is conserved. If a store ran 6,400 times in the source, and a block now holds four copies of
// it with 16 lanes each, that block runs 100 times. Where several blocks hold copies, as a vector
// loop and its remainder do, they share the work by LLVM's static estimate, with a strong
// preference for the version that the optimiser made to be taken.

#include "passes/estimate/frequencies.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace ct {
namespace {

using namespace llvm;

/// One instruction of the source, along one path of inlined calls.
struct Work {
  double perCall = 1, trips = 0;
  SmallMapVector<const BasicBlock *, double, 4> lanes;
};

double lanesOf(const Instruction &instruction) {
  const Value *value = isa<StoreInst>(instruction) ? instruction.getOperand(0) : &instruction;
  const auto *vector = dyn_cast<FixedVectorType>(value->getType());
  return vector ? vector->getNumElements() : 1;
}

/// Passes give the place of an instruction to the helpers that they make for it, too.
bool isCopyOf(const Instruction &instruction, unsigned opcode) {
  if (isa<PHINode, GetElementPtrInst, CastInst>(instruction) || instruction.isLifetimeStartOrEnd())
    return false;
  const auto *call = dyn_cast<CallBase>(&instruction);
  switch (call ? call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::masked_load:
  case Intrinsic::masked_gather:
    return opcode == Instruction::Load;
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    return false;
  default:
    // A clone splits a multiply-add.
    return instruction.getOpcode() == opcode ||
           (opcode == Instruction::Call && instruction.getOpcode() == Instruction::FMul);
  }
}

MapVector<uint64_t, Work> workOf(const Function &function, const Origins &origins) {
  MapVector<uint64_t, Work> all;
  for (const BasicBlock &block : function)
    for (const Instruction &instruction : block) {
      const DILocation *place = instruction.getDebugLoc();
      // Loop tests are rewritten, and keep their place though they run far less often.
      if (!place || instruction.isTerminator() || isa<ICmpInst>(instruction) ||
          !isCopyOf(instruction, origins.lines[place->getLine()].opcode))
        continue;
      Work work;
      hash_code path = 0;
      for (; place && place->getLine(); place = place->getInlinedAt()) {
        const Origins::Instruction &origin = origins.lines[place->getLine()];
        work.perCall *= origin.perCall;
        work.trips = work.trips > 0 ? work.trips : origin.trips;
        path = hash_combine(path, place->getLine());
      }
      if (!place)
        all.insert({path >> 1, work}).first->second.lanes[&block] += lanesOf(instruction);
    }
  return all;
}

/// Polly keeps the original loops for when its run-time check fails.
bool isPollys(const BasicBlock &block, const LoopInfo &loops) {
  for (const Loop *loop = loops.getLoopFor(&block); loop; loop = loop->getParentLoop())
    if (loop->getHeader()->getName().starts_with("polly."))
      return true;
  return false;
}

} // namespace

BlockEstimates estimateBlocks(Function &function, const LoopInfo &loops, double calls,
                              const Origins &origins) {
  const BranchProbabilityInfo probabilities(function, loops);
  const BlockFrequencyInfo statics(function, probabilities, loops);
  const auto guess = [&](const BasicBlock *block) -> double {
    return statics.getBlockFreq(block).getFrequency() + 1e-3;
  };

  DenseMap<const BasicBlock *, std::vector<BlockEstimate>> votes;
  for (const auto &[path, work] : workOf(function, origins)) {
    const auto claim = [&](const BasicBlock *block, double lanes) {
      const bool fits = work.trips == 0 || lanes <= work.trips || isPollys(*block, loops);
      return guess(block) * (fits ? lanes : 1e-3 / lanes) * (isPollys(*block, loops) ? 1e3 : 1);
    };
    double claimed = 0;
    for (const auto &[block, lanes] : work.lanes)
      claimed += claim(block, lanes) * lanes;
    for (const auto &[block, lanes] : work.lanes)
      votes[block].push_back(
          {calls * work.perCall * claim(block, lanes) / claimed, work.trips, lanes});
  }

  // A block with no marked work follows its neighbours, in the static estimate's proportion.
  BlockEstimates estimates;
  DenseMap<const BasicBlock *, double> scales;
  for (const BasicBlock *block : ReversePostOrderTraversal(&function)) {
    BlockEstimate &estimate = estimates[block];
    if (std::vector<BlockEstimate> &own = votes[block]; block->isEntryBlock()) {
      estimate.runs = calls;
    } else if (!own.empty()) {
      std::ranges::sort(own, {}, &BlockEstimate::runs);
      estimate = own[own.size() / 2];
    } else {
      double scale = std::numeric_limits<double>::infinity();
      for (const BasicBlock *before : predecessors(block))
        if (scales.contains(before))
          scale = std::min(scale, scales.at(before));
      for (const BasicBlock *after : successors(block))
        if (const auto found = votes.find(after);
            found != votes.end() && !found->second.empty() && block->getSingleSuccessor())
          scale = std::min(scale, found->second.front().runs / guess(after));
      estimate.runs = scale * guess(block);
    }
    scales[block] = estimate.runs / guess(block);
  }
  return estimates;
}

} // namespace ct
