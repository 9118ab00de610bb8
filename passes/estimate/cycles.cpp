#include "passes/estimate/cycles.h"

#include "passes/estimate/traffic.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ct {
namespace {

using namespace llvm;

/// LLVM's costs are for a CPU that does one simple operation a cycle.
constexpr double issueWidth = 4;
constexpr double callCost = 12, storeToLoadCycles = 6, loopEntryCycles = 4;

double costOf(const Instruction &instruction, const TargetTransformInfo &target,
              TargetTransformInfo::TargetCostKind kind) {
  if (isa<PHINode>(instruction))
    return 0;
  if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction))
    return callCost;
  const InstructionCost cost = target.getInstructionCost(&instruction, kind);
  return std::max<double>(cost.isValid() ? cost.getValue() : 1,
                          instruction.getNumOperands() > 1 && instruction.isTerminator());
}

/// The cycles from one iteration's values to the next one's, through registers or through a place
/// in memory that each iteration updates.
double chainOf(Loop &loop, const LoopInfo &loops, const TargetTransformInfo &target) {
  LoopBlocksRPO order(&loop);
  order.perform(&loops);
  const auto delays = [&](const Instruction &start) {
    DenseMap<const Value *, double> after = {{&start, 0}};
    for (const BasicBlock *block : order)
      for (const Instruction &instruction : *block)
        if (!isa<PHINode>(instruction) || block != loop.getHeader())
          for (const Value *operand : instruction.operands())
            if (after.contains(operand)) {
              const double delay =
                  after.at(operand) + costOf(instruction, target, TargetTransformInfo::TCK_Latency);
              after[&instruction] = std::max(after.lookup(&instruction), delay);
            }
    return after;
  };
  double longest = 0;
  for (const PHINode &phi : loop.getHeader()->phis()) {
    const auto after = delays(phi);
    for (const Value *next : phi.incoming_values())
      longest = std::max(longest, after.lookup(next));
  }
  SmallMapVector<const Value *, const Instruction *, 4> firstLoads;
  for (const BasicBlock *block : order)
    for (const Instruction &instruction : *block)
      if (const Value *address = getLoadStorePointerOperand(&instruction);
          address && loop.isLoopInvariant(address)) {
        if (isa<LoadInst>(instruction))
          firstLoads.insert({address, &instruction});
        else if (const Instruction *load = firstLoads.lookup(address))
          longest = std::max(longest,
                             storeToLoadCycles + delays(*load).lookup(instruction.getOperand(0)));
      }
  return longest;
}

/// The values that live through the whole loop and find no register.
double spillsOf(const Loop &loop, const TargetTransformInfo &target) {
  SmallPtrSet<const Value *, 32> live[2];
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      for (const Value *value : instruction.operands())
        if (const auto *made = dyn_cast<Instruction>(value);
            isa<Argument>(value) ||
            (made && !isa<PHINode>(instruction) &&
             (!loop.contains(made) ||
              (isa<PHINode>(made) && made->getParent() == loop.getHeader()))))
          live[value->getType()->isVectorTy() || value->getType()->isFloatingPointTy()].insert(
              value);
  constexpr double forTemporaries = 3;
  double spills = 0;
  for (const bool isVector : {false, true})
    spills +=
        std::max(0.0, live[isVector].size() + forTemporaries -
                          target.getNumberOfRegisters(target.getRegisterClassForType(isVector)));
  return spills;
}

} // namespace

void addCpuFeatures(const Function &function, const LoopInfo &loops, ScalarEvolution &evolution,
                    const TargetTransformInfo &target, const BlockEstimates &blocks,
                    CodeFeatures &features) {
  DenseMap<const Loop *, double> issued;
  for (const BasicBlock &block : function) {
    const double runs = blocks.lookup(&block).runs;
    if (runs == 0)
      continue;
    double cost = 0;
    for (const Instruction &instruction : block) {
      cost += costOf(instruction, target, TargetTransformInfo::TCK_RecipThroughput);
      if (const auto *vector = dyn_cast<FixedVectorType>(instruction.getType())) {
        features["cpu.vector-operations"] += runs;
        features["cpu.vector-bits"] +=
            runs * vector->getPrimitiveSizeInBits().getFixedValue() / 128.0;
      }
    }
    features["cpu.throughput"] += runs * cost / issueWidth;
    features[estimatedCycles] += runs * cost / issueWidth;
    issued[loops.getLoopFor(&block)] += runs * cost / issueWidth;
  }

  for (Loop *loop : loops.getLoopsInPreorder()) {
    const BlockEstimate body = blocks.lookup(
        *std::ranges::max_element(loop->getBlocksVector(), {}, [&](const BasicBlock *block) {
          return blocks.lookup(block).runs;
        }));
    if (!loop->isInnermost() || body.runs < 100)
      continue;
    const Traffic traffic = trafficOf(*loop, evolution, body);
    const double chain = body.runs * chainOf(*loop, loops, target);
    const double spills = body.runs * spillsOf(*loop, target);
    const double entries = body.runs / std::max(1.0, body.sourceTrips / body.lanes);
    for (const auto &[name, value] : {std::pair("chain", chain),
                                      {"spills", spills},
                                      {"loop-entries", entries},
                                      {"strided", traffic.strided},
                                      {"irregular", traffic.irregular},
                                      {"lines", traffic.lines},
                                      {"into-l1", traffic.intoL1},
                                      {"into-l2", traffic.intoL2},
                                      {"pages", traffic.pages}})
      features[cpuFeaturePrefix.str() + name] += value;
    // The slowest of issue, dependences and memory sets the pace.
    const double memory = 2 * traffic.intoL1 + 3 * traffic.intoL2 + traffic.pages;
    features[estimatedCycles] +=
        std::max({issued[loop] + spills / issueWidth, 0.7 * chain, memory}) - issued[loop] +
        loopEntryCycles * entries;
  }
}

} // namespace ct
