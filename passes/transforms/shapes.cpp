#include "passes/transforms/shapes.h"

#include "passes/ir/layout.h"
#include "passes/transforms/loop_hints.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace ct {

using namespace llvm;

namespace {

constexpr double longLoop = 16, hotShare = 0.1;

bool followsFromArguments(const SCEV *count) {
  return !isa<SCEVCouldNotCompute, SCEVConstant>(count) &&
         !SCEVExprContains(count, [](const SCEV *part) {
           const auto *unknown = dyn_cast<SCEVUnknown>(part);
           return isa<SCEVAddRecExpr>(part) || (unknown && isa<Instruction>(unknown->getValue()));
         });
}

} // namespace

DenseMap<const Loop *, unsigned> leastTripsOf(Function &function, const LoopInfo &loops,
                                              ArrayRef<uint64_t> counters) {
  const CounterLayout layout(function);
  DenseMap<const Loop *, unsigned> least;
  if (counters.size() != layout.size())
    return least;
  const Flow flow(layout, counters);
  double most = 0;
  for (const Loop *loop : loops.getLoopsInPreorder())
    most = std::max(most, flow.runs(loop->getHeader()));

  for (const Loop *hot : loops.getLoopsInPreorder())
    if (flow.runs(hot->getHeader()) >= hotShare * most)
      for (const Loop *loop = hot; loop; loop = loop->getParentLoop())
        least[loop] = static_cast<unsigned>(std::clamp(
            (flow.runs(loop->getHeader()) / flow.entries(*loop) - 1) / 2, 0.0, longLoop));
  return least;
}

Instruction *addShapeTest(Function &function, PassRunner &runner) {
  ScalarEvolution &evolution = runner.analysis<ScalarEvolutionAnalysis>(function);
  SCEVExpander expander(evolution, "trips");
  Instruction *start = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  MapVector<const SCEV *, unsigned> wanted;
  for (const Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder())
    if (const std::optional<LoopSite> site = siteOf(*loop); site && site->leastTrips > 1)
      if (const SCEV *repeats = evolution.getSymbolicMaxBackedgeTakenCount(loop);
          followsFromArguments(repeats) && expander.isSafeToExpandAt(repeats, start))
        wanted[repeats] = std::max(wanted[repeats], site->leastTrips - 1);
  if (wanted.empty())
    return nullptr;

  IRBuilder<> builder(start);
  Value *allAreLong = nullptr;
  // Signed, since the count of a loop that is skipped comes out negative.
  for (const auto &[repeats, least] : wanted) {
    Value *isLong = builder.CreateICmpSGE(expander.expandCodeFor(repeats, nullptr, start),
                                          ConstantInt::get(repeats->getType(), least, false, true));
    allAreLong = allAreLong ? builder.CreateAnd(allAreLong, isLong) : isLong;
  }
  return cast<Instruction>(builder.CreateFreeze(allAreLong));
}

} // namespace ct
