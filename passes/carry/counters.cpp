#include "passes/carry/counters.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/SampleProfileInference.h>

namespace ct {

using namespace llvm;

namespace {

using BlockCounts = DenseMap<const BasicBlock *, uint64_t>;
using EdgeCounts = DenseMap<std::pair<const BasicBlock *, const BasicBlock *>, uint64_t>;

/// Those on a path from the entry to an exit, which are all that LLVM's inference takes.
std::vector<const BasicBlock *> blocksOnPaths(const Function &function) {
  df_iterator_default_set<const BasicBlock *> reachExit;
  for (const BasicBlock &block : function)
    if (succ_empty(&block))
      range_size(inverse_depth_first_ext(&block, reachExit));
  std::vector<const BasicBlock *> blocks;
  copy_if(depth_first(&function), std::back_inserter(blocks),
          [&](const BasicBlock *block) { return reachExit.contains(block); });
  return blocks;
}

/// Adds the missing blocks to `counts`, by the minimum-cost flow that LLVM uses for sampled
/// profiles. Returns the flow on the edges.
EdgeCounts inferMissingCounts(const Function &function, BlockCounts &counts) {
  constexpr uint64_t mostWeight = uint64_t{1} << 40;
  const std::vector<const BasicBlock *> blocks = blocksOnPaths(function);
  FlowFunction flow;
  DenseMap<const BasicBlock *, uint64_t> numbers;
  for (const auto &[number, block] : enumerate(blocks)) {
    numbers[block] = number;
    flow.Blocks.push_back(
        {number, std::min(counts.lookup(block), mostWeight), !counts.contains(block)});
  }
  if (blocks.size() < 2 || std::ranges::max(flow.Blocks, {}, &FlowBlock::Weight).Weight == 0)
    return EdgeCounts();
  // The inference needs some flow to come in.
  flow.Blocks.front().Weight +=
      !flow.Blocks.front().HasUnknownWeight && !flow.Blocks.front().Weight;
  EdgeCounts edges;
  for (const BasicBlock *block : blocks)
    for (const BasicBlock *successor : successors(block))
      if (numbers.contains(successor) && edges.try_emplace({block, successor}).second)
        flow.Jumps.push_back({.Source = numbers[block],
                              .Target = numbers[successor],
                              .IsUnlikely = isa<UnreachableInst>(successor->getTerminator()) &&
                                            !counts.lookup(successor)});
  for (FlowJump &jump : flow.Jumps) {
    flow.Blocks[jump.Source].SuccJumps.push_back(&jump);
    flow.Blocks[jump.Target].PredJumps.push_back(&jump);
  }
  applyFlowInference(flow);
  for (const FlowBlock &block : flow.Blocks)
    counts.try_emplace(blocks[block.Index], block.Flow);
  for (const FlowJump &jump : flow.Jumps)
    edges[{blocks[jump.Source], blocks[jump.Target]}] = jump.Flow;
  return edges;
}

/// How often a decision that has no counter held.
uint64_t inferredHolds(const Instruction &decision, uint64_t runs, const EdgeCounts &edges) {
  const auto way = [&](unsigned index) -> double {
    return decision.isTerminator()
               ? edges.lookup({decision.getParent(), decision.getSuccessor(index)})
               : 0;
  };
  const double share = way(0) + way(1) == 0 ? 0.5 : way(0) / (way(0) + way(1));
  return static_cast<uint64_t>(std::min<double>(runs, 0x1p63) * share);
}

} // namespace

std::vector<uint64_t> carryCounters(ArrayRef<uint64_t> counters, const Shape &before,
                                    const Shape &now, const BlockPairs &pairs,
                                    const CounterLayout &layout) {
  constexpr double leastKeptShare = 0.25;
  const std::vector<size_t> oldDecisions = before.offsetsOf('?'), decisions = now.offsetsOf('?');
  if (counters.size() != before.blocks.size() + oldDecisions.back())
    return {};
  if (before.blocks == now.blocks)
    return counters.vec();

  BlockCounts counts;
  double kept = 0;
  for (const auto &[block, old] : zip_equal(layout.blocks, pairs))
    if (old)
      kept += counts[block] = counters[*old];
  if (kept < leastKeptShare * std::ranges::fold_left(counters.take_front(before.blocks.size()), 0.0,
                                                     std::plus()))
    return {};
  counts.try_emplace(layout.blocks.front(), counters.front());
  const EdgeCounts edges = inferMissingCounts(*layout.function, counts);

  std::vector<uint64_t> carried;
  carried.reserve(layout.size());
  for (const BasicBlock *block : layout.blocks)
    carried.push_back(counts.lookup(block));
  carried.front() = std::max<uint64_t>(carried.front(), 1);
  for (const auto &[index, old] : enumerate(pairs))
    for (size_t decision = decisions[index]; decision < decisions[index + 1]; ++decision)
      carried.push_back(
          old && before.blocks[*old] == now.blocks[index]
              ? counters[before.blocks.size() + oldDecisions[*old] + decision - decisions[index]]
              : inferredHolds(*layout.decisions[decision], carried[index], edges));
  return carried;
}

uint64_t roundedCount(uint64_t count) {
  uint64_t unit = 1;
  while (count / unit >= 100)
    unit *= 10;
  return SaturatingAdd(count, unit / 2) / unit * unit;
}

void roundCounters(const CounterLayout &layout, std::vector<uint64_t> &counters) {
  BlockCounts exact;
  for (const auto &[block, count] : zip(layout.blocks, counters))
    exact[block] = std::exchange(count, roundedCount(count));
  for (const auto &[decision, held] :
       zip_equal(layout.decisions, drop_begin(counters, layout.blocks.size()))) {
    const uint64_t runs = exact[decision->getParent()], failed = runs - std::min(held, runs);
    held = held <= failed ? roundedCount(held) : roundedCount(runs) - roundedCount(failed);
  }
}

} // namespace ct
