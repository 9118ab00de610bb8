#include "passes/ir/layout.h"

#include "support/format.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace ct {
namespace {

/// A call may throw, never return, or return twice.
bool alwaysGoesOn(const llvm::BasicBlock &block) {
  return block.getSingleSuccessor() && llvm::none_of(block, [](const llvm::Instruction &step) {
           return llvm::isa<llvm::CallBase>(step) &&
                  !(llvm::isa<llvm::IntrinsicInst>(step) && step.willReturn());
         });
}

} // namespace

llvm::Value *conditionOf(llvm::Instruction &instruction) {
  if (auto *branch = llvm::dyn_cast<llvm::BranchInst>(&instruction))
    return branch->isConditional() ? branch->getCondition() : nullptr;
  auto *select = llvm::dyn_cast<llvm::SelectInst>(&instruction);
  return select && !select->getCondition()->getType()->isVectorTy() ? select->getCondition()
                                                                    : nullptr;
}

CounterLayout::CounterLayout(llvm::Function &function) : function(&function) {
  for (llvm::BasicBlock &block : function) {
    blocks.push_back(&block);
    for (llvm::Instruction &instruction : block)
      if (conditionOf(instruction))
        decisions.push_back(&instruction);
  }
}

std::vector<size_t> CounterLayout::sources() const {
  std::vector<size_t> result;
  llvm::DenseMap<const llvm::BasicBlock *, size_t> ofBlock;
  for (const llvm::BasicBlock *block : blocks) {
    const llvm::BasicBlock *before = block->getSinglePredecessor();
    const bool follows = ofBlock.contains(before) && alwaysGoesOn(*before);
    result.push_back(follows ? ofBlock.at(before) : result.size());
    ofBlock[block] = result.back();
  }
  for (const llvm::Instruction *decision : decisions) {
    const llvm::BasicBlock *taken = decision->isTerminator() ? decision->getSuccessor(0) : nullptr;
    result.push_back(taken && taken->getSinglePredecessor() ? ofBlock.at(taken) : result.size());
  }
  return result;
}

std::vector<CounterLayout> unitLayout(llvm::Module &module) {
  std::vector<CounterLayout> layouts;
  for (llvm::Function &function : module)
    // A naked function has no frame, and no register that a counter could use.
    if (!function.isDeclaration() && function.hasName() &&
        !function.hasFnAttribute(llvm::Attribute::Naked))
      layouts.emplace_back(function);
  return layouts;
}

size_t counterCount(llvm::ArrayRef<CounterLayout> layouts) {
  size_t count = 0;
  for (const CounterLayout &layout : layouts)
    count += layout.size();
  return count;
}

Flow::Flow(const CounterLayout &layout, llvm::ArrayRef<uint64_t> counters) {
  for (auto [block, count] : llvm::zip(layout.blocks, counters)) {
    blockRuns[block] = count;
    const auto *branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    if (branch && branch->isUnconditional())
      wayRuns[branch] = {runs(block)};
  }
  for (auto [decision, count] :
       llvm::zip(layout.decisions, counters.drop_front(layout.blocks.size()))) {
    const double total = runs(decision->getParent());
    const double held = std::min<double>(count, total);
    wayRuns[decision] = {held, total - held};
  }
  inferOtherWays(layout);
}

/// The entries to a block that branches do not explain, such as those to a case that is also
/// fallen into, are shared among its other edges by how often their sources ran.
void Flow::inferOtherWays(const CounterLayout &layout) {
  llvm::DenseMap<const llvm::BasicBlock *, double> explained, otherSources;
  for (const llvm::BasicBlock *block : layout.blocks) {
    const llvm::ArrayRef<double> known = ways(block->getTerminator());
    for (auto [index, successor] : llvm::enumerate(llvm::successors(block)))
      if (known.empty())
        otherSources[successor] += runs(block);
      else
        explained[successor] += known[index];
  }
  for (const llvm::BasicBlock *block : layout.blocks) {
    if (llvm::isa<llvm::BranchInst>(block->getTerminator()))
      continue;
    auto &inferred = wayRuns[block->getTerminator()];
    for (const llvm::BasicBlock *successor : llvm::successors(block)) {
      const double unexplained = std::max(0.0, runs(successor) - explained.lookup(successor));
      const double share = unexplained / std::max(1.0, otherSources.lookup(successor));
      inferred.push_back(runs(block) * std::min(1.0, share));
    }
  }
}

llvm::ArrayRef<double> Flow::ways(const llvm::Instruction *instruction) const {
  const auto found = wayRuns.find(instruction);
  return found == wayRuns.end() ? llvm::ArrayRef<double>() : found->second;
}

double Flow::edge(const llvm::BasicBlock *from, const llvm::BasicBlock *to) const {
  double total = 0;
  for (auto [successor, count] : llvm::zip(llvm::successors(from), ways(from->getTerminator())))
    if (successor == to)
      total += count;
  return total;
}

double Flow::entries(const llvm::Loop &loop) const {
  const llvm::BasicBlock *header = loop.getHeader();
  double total = 0;
  llvm::SmallPtrSet<const llvm::BasicBlock *, 4> seen;
  for (const llvm::BasicBlock *from : llvm::predecessors(header))
    if (!loop.contains(from) && seen.insert(from).second)
      total += edge(from, header);
  return std::max(1.0, total);
}

llvm::Expected<Flows> flowsOf(llvm::Module &module, const Counts &counts) {
  Flows flows;
  for (const auto &[name, counters] : counts) {
    if (counters.empty())
      continue;
    llvm::Function *function = module.getFunction(name);
    if (!function || function->isDeclaration())
      return llvm::createStringError(
          std::format("the profile names '{}', which this unit does not define", name));
    const CounterLayout layout(*function);
    if (counters.size() != layout.size())
      return llvm::createStringError(
          std::format("the profile has {} counters for '{}', which needs {}", counters.size(), name,
                      layout.size()));
    if (counters.front() > 0)
      flows.try_emplace(function, layout, counters);
  }
  return flows;
}

} // namespace ct
