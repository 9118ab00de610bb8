// The counted program ran at -O0, but recipes apply to the functions that remain after inlining.
// If `sum` calls `vector::operator[]` a million times, the accessor's work belongs to `sum` and to
// the loop that holds the call. So functions are visited callees first, and a light one hands its
// tally to its call sites in proportion to their counts.

#include "passes/profile/costs.h"

#include "passes/ir/calls.h"
#include "passes/ir/frontend.h"
#include "passes/ir/sites.h"
#include "passes/profile/tally.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace ct {
namespace {

constexpr double lightCostPerCall = 100;
/// One count explains another if it reaches this share of it. Not 1, since threads lose counts.
constexpr double nearlyAll = 0.9;

/// The tally of one call, for each absorbed function.
using Absorbed = llvm::DenseMap<const llvm::Function *, Tally>;

int heightOf(const llvm::Loop &loop) {
  int below = 0;
  for (const llvm::Loop *inner : loop)
    below = std::max(below, heightOf(*inner));
  return below + 1;
}

/// Tallies one function that ran, with the callees that it absorbs.
class FunctionCosts {
public:
  FunctionCosts(llvm::Function &function, const Flow &flow, const Absorbed &absorbed)
      : flow(flow), absorbed(absorbed), loops(llvm::DominatorTree(function)) {
    for (const llvm::BasicBlock &block : function)
      if (flow.runs(&block) > 0)
        addBlock(block);
    const std::vector<llvm::Loop *> inOrder = sourceLoops(loops);
    for (const auto [index, loop] : llvm::enumerate(inOrder))
      if (flow.runs(loop->getHeader()) > 0)
        addLoop(*loop, static_cast<int>(index));
  }

  Tally total;
  std::vector<LoopProfile> loopProfiles;

private:
  void addBlock(const llvm::BasicBlock &block) {
    Tally tally;
    for (const llvm::Instruction &instruction : block)
      if (const auto callee = absorbed.find(directCallee(instruction)); callee != absorbed.end())
        tally.add(callee->second, flow.runs(&block));
      else
        addInstruction(tally, instruction, flow.runs(&block));
    addWays(block, tally);

    const unsigned depth = loops.getLoopDepth(&block);
    if (depth >= 2)
      tally[Tally::AtDepth2] = tally[Tally::Operations];
    if (depth >= 3)
      tally[Tally::AtDepth3] = tally[Tally::Operations];

    total.add(tally);
    for (const llvm::Loop *loop = loops.getLoopFor(&block); loop; loop = loop->getParentLoop())
      loopTallies[loop].add(tally);
  }

  void addWays(const llvm::BasicBlock &block, Tally &tally) const {
    const auto *branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
    if (!branch || branch->isUnconditional())
      return;
    const llvm::ArrayRef<double> ways = flow.ways(branch);
    tally[Tally::TakenBranches] += ways[0];
    tally[Tally::UntakenBranches] += ways[1];
    const llvm::Loop *loop = loops.getLoopFor(&block);
    if (!loop || !loop->isLoopExiting(&block))
      tally[Tally::UnusualBranches] += std::min(ways[0], ways[1]);
  }

  /// The last test at the top of a `for` or `while` starts no iteration.
  double iterationsOf(const llvm::Loop &loop) const {
    const llvm::BasicBlock *header = loop.getHeader();
    double iterations = flow.runs(header);
    if (!loop.isLoopLatch(header))
      for (auto [to, count] :
           llvm::zip(llvm::successors(header), flow.ways(header->getTerminator())))
        if (!loop.contains(to))
          iterations -= count;
    return std::max(0.0, iterations);
  }

  /// As it ran: no calls, no loops within, and no decision but one to go round again.
  bool isStraight(const llvm::Loop &loop, const Tally &tally) const {
    return loop.isInnermost() &&
           tally[Tally::Calls] + tally[Tally::MultiwayBranches] + tally[Tally::LoopEntries] == 0 &&
           tally[Tally::ConditionalBranches] * nearlyAll <= flow.runs(loop.getHeader());
  }

  void addLoop(const llvm::Loop &loop, int index) {
    const Tally &tally = loopTallies[&loop];
    const double entries = flow.entries(loop);
    const double iterations = iterationsOf(loop);
    total[Tally::LoopEntries] += entries;
    total[Tally::LoopIterations] += iterations;
    if (isStraight(loop, tally))
      total[Tally::InStraightLoops] += tally[Tally::Operations];
    loopProfiles.push_back({.index = index,
                            .height = heightOf(loop),
                            .cost = tally[Tally::Cost],
                            .meanTrips = iterations / entries});
  }

  const Flow &flow;
  const Absorbed &absorbed;
  llvm::LoopInfo loops;
  llvm::DenseMap<const llvm::Loop *, Tally> loopTallies;
};

/// `directShare` is the share of its entries that calls by name in this unit explain.
bool isAbsorbed(const CallGraphEntry &entry, double costPerCall, double directShare) {
  const llvm::Function &function = *entry.function;
  if (directShare == 0 || entry.isRecursive || function.isInterposable() ||
      function.hasFnAttribute(llvm::Attribute::NoInline))
    return false;
  if (function.hasFnAttribute(llvm::Attribute::AlwaysInline))
    return true;
  const bool hasOtherWaysIn = function.hasExternalLinkage() || function.hasAddressTaken();
  return costPerCall < lightCostPerCall && (!hasOtherWaysIn || directShare >= nearlyAll);
}

FunctionProfile profileOf(const llvm::Function &function, const FunctionCosts &costs, double calls,
                          double share) {
  FunctionProfile profile = {.name = function.getName().str(),
                             .cost = costs.total[Tally::Cost] * share,
                             .calls = calls * share,
                             .callsMade = costs.total[Tally::Calls] * share,
                             .hardBranches = costs.total[Tally::UnusualBranches] * share,
                             .loops = costs.loopProfiles};
  for (LoopProfile &loop : profile.loops)
    loop.cost *= share;
  return profile;
}

} // namespace

void explainCosts(llvm::Module &module, const Flows &flows, UnitProfile &profile) {
  const auto directCalls = directCallsIn(flows);
  Absorbed absorbed;
  Tally unit;
  for (const CallGraphEntry &entry : calleesFirst(module)) {
    llvm::Function &function = *entry.function;
    const auto flow = flows.find(&function);
    if (flow == flows.end())
      continue;
    promoteLocals(function);
    const FunctionCosts costs(function, flow->second, absorbed);

    const double direct = directCalls.lookup(&function);
    const double calls = std::max(flow->second.runs(&function.getEntryBlock()), direct);
    double keptShare = 1;
    if (isAbsorbed(entry, costs.total[Tally::Cost] / calls, direct / calls)) {
      absorbed[&function].add(costs.total, 1 / calls);
      keptShare = 1 - direct / calls;
    }
    unit.add(costs.total, keptShare);
    if (keptShare > 0)
      profile.functions.push_back(profileOf(function, costs, calls, keptShare));
  }

  llvm::sort(profile.functions, [](const FunctionProfile &left, const FunctionProfile &right) {
    return std::tie(right.cost, left.name) < std::tie(left.cost, right.name);
  });
  profile.counters = unit.counters();
}

} // namespace ct
