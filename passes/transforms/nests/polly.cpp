#include "passes/transforms/nests/polly.h"

#include "passes/transforms/loop_hints.h"
#include "passes/transforms/nests/blocking.h"
#include "passes/transforms/nests/polly_phases.h"
#include "passes/transforms/remarks.h"

#include <llvm/Analysis/LoopInfo.h>

#include <polly/ScopInfo.h>

namespace ct {

using namespace llvm;

namespace {

/// Sends short nests to the original loops. See shapes.h, whose test sees only arguments.
void requireLongLoops(polly::Scop &scop) {
  isl::set areLong = isl::set::universe(scop.getParamSpace());
  for (const polly::ScopStmt &statement : scop)
    // A statement under a condition may have few iterations in a long loop.
    for (unsigned depth = 0;
         depth < statement.getNumIterators() &&
         statement.getSurroundingLoop()->getHeader() == statement.getEntryBlock();
         ++depth)
      if (const std::optional<LoopSite> site = siteOf(*statement.getLoopForDimension(depth));
          site && site->leastTrips > 1) {
        const isl::set sizes =
            statement.getDomain()
                .remove_divs()
                .lower_bound_si(isl::dim::set, depth, static_cast<int>(site->leastTrips) - 1)
                .params()
                .remove_divs();
        // A loop that is always short says nothing about the call.
        if (const isl::set both = areLong.intersect(sizes.simple_hull()); !both.is_empty())
          areLong = both;
      }
  scop.addAssumption(polly::PROFITABLE, areLong, DebugLoc(), polly::AS_ASSUMPTION, nullptr);
}

Error transform(Function &function, const Recipe &choices, PassRunner &runner) {
  ScopedOptions scope;
  if (Error error = scope.set(settingsOf(choices, Effect::PollyOption)))
    return error;
  auto number = [&](StringRef entry) { return static_cast<int>(numberOf(choices, entry)); };
  const Blocking blocking{!uses(choices, "polly.tiling"),
                          {number("polly.tile-1"), number("polly.tile-2"), number("polly.tile-3")},
                          {number("polly.register-1"), number("polly.register-2")},
                          number("polly.innermost")};
  runPollyWith(
      [&](auto &scop, auto &dependences) {
        blockNests(scop, dependences, blocking);
        requireLongLoops(scop);
      },
      function, runner.functionAnalyses());
  runner.forget(function);
  return Error::success();
}

} // namespace

Expected<bool> runPolly(Function &function, const Recipe &choices, PassRunner &runner) {
  SmallPtrSet<BasicBlock *, 16> originalHeaders, vectorisableHeaders;
  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    originalHeaders.insert(loop->getHeader());
    if (!findOptionMDForLoop(loop, "llvm.loop.vectorize.enable"))
      vectorisableHeaders.insert(loop->getHeader());
  }

  if (Error error = transform(function, choices, runner))
    return error;

  Settings hints = settingsOf(choices, Effect::PollyLoopHint);
  bool generated = false;
  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    // Polly bars the original loops from vectorisation, but they still run when its checks fail.
    if (vectorisableHeaders.contains(loop->getHeader())) {
      remarkOnLoop(loop->getStartLoc(), loop->getHeader(),
                   findOptionMDForLoop(loop, "llvm.loop.vectorize.enable")
                       ? "reordered and blocked by Polly"
                       : "not taken by Polly, which needs linear bounds and subscripts");
      removeHint(*loop, "vectorize.enable");
    }
    if (originalHeaders.contains(loop->getHeader()))
      continue;
    generated = true;
    if (loop->isInnermost())
      addHints(*loop, hints);
  }
  return generated;
}

} // namespace ct
