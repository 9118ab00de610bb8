#include "passes/transforms/lanes/widen.h"

#include "passes/ir/frames.h"
#include "passes/transforms/lanes/widths.h"
#include "passes/transforms/loop_hints.h"
#include "passes/transforms/remarks.h"

#include <llvm/Analysis/TargetTransformInfo.h>

namespace ct {

using namespace llvm;

namespace {

/// `LoopSite::leastTrips` is half the workload's, up to this.
constexpr unsigned halfOfLongLoop = 16;

unsigned halfTripsOf(const Loop &loop) {
  return siteOf(loop)
      .transform([](const LoopSite &site) { return site.leastTrips; })
      .value_or(halfOfLongLoop);
}

Expected<StripWidths> tryToWiden(Loop &loop, WidthWishes wishes, bool hasCounts,
                                 PassRunner &runner) {
  const unsigned halfTrips = hasCounts ? halfTripsOf(loop) : halfOfLongLoop;
  if (halfTrips < 2)
    return createStringError("it was short or cold in the workload");
  wishes.usualTrips = halfTrips < halfOfLongLoop ? 2 * halfTrips : 0;
  Expected<LaneLoop> lanes = examineLoop(loop, runner);
  if (!lanes)
    return lanes.takeError();
  Expected<StripWidths> widths = widthsFor(*lanes, wishes);
  if (widths)
    runInStrips(*lanes, *widths);
  return widths;
}

} // namespace

Expected<bool> widenLoops(Function &function, const Recipe &choices, PassRunner &runner) {
  if (Error error = runner.run("loop-simplify,lcssa", function))
    return error;
  const WidthWishes wishes{.registerBits = static_cast<unsigned>(
                               runner.analysis<TargetIRAnalysis>(function)
                                   .getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
                                   .getFixedValue()),
                           .vectors = numberOf(choices, "widen.vectors"),
                           .awayFromBorders = !uses(choices, "widen.borders"),
                           .packs = !mayRecurse(*function.getParent()).contains(&function)};
  if (wishes.registerBits == 0 || function.getDataLayout().getPointerSizeInBits() != 64)
    return false;
  std::vector<BasicBlock *> headers;
  bool hasCounts = false;
  for (const Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    headers.push_back(loop->getHeader());
    hasCounts |= siteOf(*loop) && halfTripsOf(*loop) > 0;
  }

  DenseSet<const BasicBlock *> widened;
  for (BasicBlock *header : headers) {
    if (widened.contains(header))
      continue;
    Loop &loop = *runner.analysis<LoopAnalysis>(function).getLoopFor(header);
    const DebugLoc place = loop.getStartLoc();
    const std::vector<BasicBlock *> blocks = loop.getBlocks();
    Expected<StripWidths> widths = tryToWiden(loop, wishes, hasCounts, runner);
    if (!widths) {
      remarkOnLoop(place, header, "not widened, since " + toString(widths.takeError()));
      continue;
    }
    remarkOnLoop(place, header,
                 "widened to " + Twine(std::max(widths->wide, widths->narrow)) +
                     " iterations at once");
    widened.insert_range(blocks);
    runner.forget(function);
  }
  return !widened.empty();
}

} // namespace ct
