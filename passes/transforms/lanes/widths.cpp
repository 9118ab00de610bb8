#include "passes/transforms/lanes/widths.h"

#include "passes/transforms/lanes/lane_memory.h"

#include <cmath>

namespace ct {

using namespace llvm;

namespace {

/// What the deepest loops of a nest are like in lanes.
struct Kernel {
  unsigned elementBits = 8;
  unsigned accumulators = 0; ///< The most vectors that one inner loop carries.
  bool gathers = false, isMasked = false, testsBorders = false;
  /// In instructions, for each iteration of the original.
  double original = 0, perStrip = 0, perVector = 0, perLane = 0;
};

void addCost(Kernel &kernel, const Instruction &instruction, double weight, const LaneLoop &lanes,
             const Divergence &divergence, bool packs) {
  constexpr double callCost = 30;
  if (isa<PHINode, GetElementPtrInst>(instruction) || isGivenUp(*instruction.getParent()))
    return;
  const bool calls = is_contained({CallKind::Pure, CallKind::SetsErrno}, kindOfCall(instruction));
  weight *= calls ? callCost : 1;
  kernel.original += weight;
  const auto *load = dyn_cast<LoadInst>(&instruction);
  const bool isReadOnce = load && ((weight > 1 && isFixedInStrip(*load, lanes, divergence)) ||
                                   (packs && canPack(*load, lanes, divergence)));
  const bool gathers = load && isScattered(*load, divergence) && !isReadOnce;
  const bool dividesIntegers =
      instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1));
  if (divergence.of(&instruction).isLinear())
    kernel.perStrip += weight;
  else if (calls)
    kernel.perLane += weight;
  else if (gathers || dividesIntegers ||
           (lanes.serial.contains(&instruction) && !seldomChanges(lanes)))
    kernel.perLane += weight * (divergence.isPartial(instruction.getParent()) ? 4 : 2);
  else
    kernel.perVector += weight;
  kernel.gathers |= gathers && lanes.loops.getLoopFor(load->getParent())->isInnermost();
}

/// Its lanes leave it within a few rounds of each other.
bool endsByCounter(const Loop &inner, const Divergence &divergence) {
  const ICmpInst *test = inner.getLatchCmpInst();
  return inner.getNumBlocks() == 1 && test &&
         (divergence.of(test).isUniform() || divergence.comparesCounter(*test));
}

Kernel kernelOf(const LaneLoop &lanes, const Divergence &divergence, bool packs) {
  constexpr double assumedTrips = 16;
  Kernel kernel;
  for (const BasicBlock *block : divergence.blocks) {
    const Loop &own = *lanes.loops.getLoopFor(block);
    const double weight = std::pow(assumedTrips, own.getLoopDepth() - lanes.loop.getLoopDepth());
    kernel.isMasked |=
        own.isInnermost() && divergence.isPartial(block) && !endsByCounter(own, divergence);
    unsigned accumulators = 0;
    for (const Instruction &instruction : *block) {
      addCost(kernel, instruction, weight, lanes, divergence, packs);
      kernel.testsBorders |= divergence.testsBorder(instruction);
      if (divergence.of(&instruction).isLinear())
        continue;
      const bool accumulates =
          isa<PHINode>(instruction) && block == own.getHeader() && &own != &lanes.loop;
      accumulators += accumulates && own.isInnermost();
      const Type &type =
          isa<StoreInst>(instruction) ? *getLoadStoreType(&instruction) : *instruction.getType();
      if (accumulates || isa<LoadInst, StoreInst>(instruction) || type.isFloatingPointTy())
        kernel.elementBits = std::max(kernel.elementBits, type.getScalarSizeInBits());
    }
    kernel.accumulators = std::max(kernel.accumulators, accumulators);
  }
  return kernel;
}

/// As many as hide the latency of a sum, and fit into the registers.
unsigned vectorsFor(const Kernel &kernel, const LaneLoop &lanes, unsigned lanesPerVector) {
  if (kernel.gathers)
    return lanesPerVector < 8 ? 2 : 1;
  if (kernel.isMasked ||
      (!lanes.serial.empty() && !seldomChanges(lanes) && lanes.loop.isInnermost()))
    return 2;
  return kernel.accumulators == 0 ? 4 : std::bit_floor(std::max(1U, 8 / kernel.accumulators));
}

} // namespace

Expected<StripWidths> widthsFor(const LaneLoop &lanes, const WidthWishes &wishes) {
  constexpr unsigned mostLanes = 64;
  constexpr double leastGain = 1.3;
  const Divergence divergence(lanes.loop, lanes.loops, lanes.inductions, wishes.awayFromBorders);
  const Kernel kernel = kernelOf(lanes, divergence, wishes.packs);
  const unsigned perVector =
      std::bit_floor(std::clamp(wishes.registerBits / kernel.elementBits, 2U, mostLanes / 4));
  const unsigned vectors = wishes.vectors ? wishes.vectors : vectorsFor(kernel, lanes, perVector);
  const unsigned wide =
      std::min({vectors * perVector, mostLanes,
                wishes.usualTrips ? std::bit_floor(std::max(wishes.usualTrips, 2U)) : mostLanes});
  const unsigned narrow = std::max(std::min(perVector, wide), wide / 4);
  if (kernel.perStrip / wide + kernel.perVector / std::min(perVector, wide) + kernel.perLane >
      kernel.original / leastGain)
    return createStringError("most of its work would still be done one lane at a time; lay the "
                             "data out so that its counter is the last subscript");
  return StripWidths{wide > narrow || kernel.testsBorders ? wide : 0, narrow,
                     wishes.awayFromBorders, wishes.packs};
}

} // namespace ct
