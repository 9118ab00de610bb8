#include "passes/transforms/lanes/cells.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

namespace ct {

using namespace llvm;

namespace {

enum class Overlap { Never, SamePlace, Unknown, Certain };

class CellFinder {
public:
  CellFinder(LaneLoop &lanes, const Divergence &divergence, PassRunner &runner)
      : lanes(lanes), divergence(divergence), function(*lanes.loop.getHeader()->getParent()),
        evolution(runner.analysis<ScalarEvolutionAnalysis>(function)),
        dominators(runner.analysis<DominatorTreeAnalysis>(function)),
        aliases(runner.analysis<AAManager>(function)) {
    aliases.enableCrossIterationMode();
    for (const BasicBlock *block : divergence.blocks)
      for (const Instruction &instruction : *block)
        if (kindOfCall(instruction) == CallKind::SetsErrno)
          setsErrno = &instruction;
  }

  Error addStore(StoreInst &store) {
    const Spread spread = divergence.of(store.getPointerOperand());
    if (spread.isUniform())
      return createStringError(
          "all iterations write to one place; use a local, and store it after the loop");
    if (!spread.isLinear() ||
        (spread.kind == Spread::Fixed && !isStrideOfCell(spread.stride, store)))
      return createStringError(
          "the places that it writes are not evenly spaced; make the last subscript its counter");
    if (!isKnownAtStart(store.getPointerOperand()))
      return createStringError("the place that it writes moves within an iteration; put innermost "
                               "the loops that only read, and store once");
    const auto same =
        find_if(lanes.cells, [&](const Cell &cell) { return isSamePlace(store, cell); });
    lanes.cellOf[&store] = same - lanes.cells.begin();
    (same == lanes.cells.end() ? lanes.cells.emplace_back() : *same).stores.push_back(&store);
    return Error::success();
  }

  Error separateCells() {
    for (const auto &[index, cell] : enumerate(lanes.cells))
      for (size_t earlier = 0; earlier < index; ++earlier) {
        Overlap worst = Overlap::Never;
        for (StoreInst *store : cell.stores)
          worst = std::max(worst, overlapOf(*store, lanes.cells[earlier]));
        if (worst == Overlap::Certain)
          return createStringError("an iteration writes where its neighbour does");
        if (worst != Overlap::Never)
          cell.mayOverlap.push_back(earlier);
      }
    return Error::success();
  }

  void groupCells() {
    for (const auto &[index, cell] : enumerate(lanes.cells)) {
      cell.leader = index;
      StoreInst &store = *cell.stores.front();
      for (size_t earlier = 0; earlier < index && cell.leader == index; ++earlier) {
        Cell &leader = lanes.cells[earlier];
        if (const std::optional<int64_t> distance = distanceFrom(leader, store);
            distance && leader.leader == earlier &&
            std::abs(*distance) < std::abs(divergence.of(leader.address()).stride)) {
          cell.leader = earlier;
          leader.groupBefore = std::max(leader.groupBefore, -*distance);
          leader.groupAfter = std::max(leader.groupAfter, *distance + bytesOf(store) -
                                                              bytesOf(*leader.stores.front()));
        }
      }
    }
  }

  Error addLoad(LoadInst &load) {
    if (setsErrno && isModSet(aliases.getModRefInfo(setsErrno, MemoryLocation::get(&load))))
      lanes.mayReadErrno.insert(&load);
    for (const auto &[index, cell] : enumerate(lanes.cells)) {
      const Overlap overlap = overlapOf(load, cell);
      if (overlap == Overlap::Certain)
        return createStringError(
            "an iteration reads what an earlier one wrote; write to a second array");
      if (overlap == Overlap::SamePlace)
        lanes.cellOf[&load] = index;
      if (overlap == Overlap::Unknown)
        lanes.mayTouch[&load].push_back(index);
    }
    return Error::success();
  }

  /// Whether it follows from the counters, and from loads that the first lane is sure to make.
  bool isKnownAtStart(Value *value) {
    auto *step = dyn_cast<Instruction>(value);
    if (!step || !lanes.loop.contains(step))
      return true;
    if (const auto *phi = dyn_cast<PHINode>(step))
      return lanes.inductions.contains(phi);
    if (const auto known = knownAtStart.find(step); known != knownAtStart.end())
      return known->second;
    const bool isKnown =
        divergence.of(step).isLinear() &&
        is_contained({CallKind::None, CallKind::Exact}, kindOfCall(*step)) &&
        all_of(step->operand_values(), [&](Value *operand) { return isKnownAtStart(operand); }) &&
        (isSafeToSpeculativelyExecute(step) || findGuards(*step));
    return knownAtStart[step] = isKnown;
  }

private:
  static bool isStrideOfCell(int64_t stride, const StoreInst &store) {
    return isInt<32>(stride) && std::abs(stride) >= bytesOf(store);
  }

  bool findGuards(const Instruction &step) {
    std::vector<Guard> guards;
    for (const BasicBlock *block = step.getParent();;) {
      // Elsewhere in an inner loop, it could follow a store of an earlier round.
      if (const Loop *own = lanes.loops.getLoopFor(block);
          own != &lanes.loop && (own->getHeader() != block || own->getParentLoop() != &lanes.loop))
        return false;
      if (divergence.leadsTo(lanes.loop.getHeader(), block))
        break;
      const DomTreeNode *top = dominators.getNode(block);
      while (divergence.leadsTo(top->getIDom()->getBlock(), block))
        top = top->getIDom();
      block = top->getBlock()->getSinglePredecessor();
      const auto *branch = block ? cast<BranchInst>(block->getTerminator()) : nullptr;
      if (!branch || !branch->isConditional() ||
          !divergence.of(branch->getCondition()).isUniform() ||
          !isKnownAtStart(branch->getCondition()))
        return false;
      guards.insert(guards.begin(),
                    {branch->getCondition(), branch->getSuccessor(0) == top->getBlock()});
    }
    lanes.guards[&step] = std::move(guards);
    return true;
  }

  std::optional<int64_t> distanceFrom(const Cell &cell, Instruction &access) {
    const std::optional<APInt> distance = evolution.computeConstantDifference(
        evolution.getSCEV(getLoadStorePointerOperand(&access)), evolution.getSCEV(cell.address()));
    return distance && distance->isSignedIntN(32) ? std::optional(distance->getSExtValue())
                                                  : std::nullopt;
  }

  bool isSamePlace(Instruction &access, const Cell &cell) {
    return distanceFrom(cell, access) == 0 && getLoadStoreType(&access) == cell.type();
  }

  /// A scope of `restrict` may hold for one iteration only.
  static MemoryLocation anywhereNear(const Instruction &access) {
    AAMDNodes types;
    types.TBAA = access.getAAMetadata().TBAA;
    return MemoryLocation::getBeforeOrAfter(getLoadStorePointerOperand(&access), types);
  }

  /// Of the access in one lane with the cell in any.
  Overlap overlapOf(Instruction &access, const Cell &cell) {
    constexpr int64_t neighbours = 8;
    if (isSamePlace(access, cell))
      return Overlap::SamePlace;
    if (all_of(cell.stores, [&](const StoreInst *store) {
          return aliases.isNoAlias(anywhereNear(access), anywhereNear(*store));
        }))
      return Overlap::Never;
    const auto [kind, stride] = divergence.of(cell.address());
    const std::optional<int64_t> distance = distanceFrom(cell, access);
    if (kind != Spread::Fixed || !distance)
      return Overlap::Unknown;
    const int64_t period = std::abs(stride), phase = (*distance % period + period) % period;
    const int64_t cellBytes = bytesOf(*cell.stores.front());
    // A later lane's cell is still as it was, in a strip as in the original loop.
    const bool readsAhead = isa<LoadInst>(access) &&
                            (stride > 0 ? *distance >= cellBytes : *distance <= -bytesOf(access));
    if (readsAhead || (phase >= cellBytes && phase + bytesOf(access) <= period))
      return Overlap::Never;
    return std::abs(*distance) < neighbours * period ? Overlap::Certain : Overlap::Unknown;
  }

  LaneLoop &lanes;
  const Divergence &divergence;
  Function &function;
  ScalarEvolution &evolution;
  DominatorTree &dominators;
  BatchAAResults aliases;
  const Instruction *setsErrno = nullptr;
  DenseMap<const Instruction *, bool> knownAtStart;
};

} // namespace

int64_t bytesOf(const Instruction &access) {
  return static_cast<int64_t>(
      access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access)).getFixedValue());
}

Error findCells(LaneLoop &lanes, const Divergence &divergence, PassRunner &runner) {
  constexpr size_t mostCells = 12;
  CellFinder finder(lanes, divergence, runner);
  if (!finder.isKnownAtStart(lanes.test.counter) || !finder.isKnownAtStart(lanes.test.bound))
    return createStringError("its bound is not known when an iteration begins; keep it in a local");
  for (const auto &[phi, step] : lanes.inductions)
    if (step.isUniform() &&
        !finder.isKnownAtStart(phi->getIncomingValueForBlock(lanes.loop.getLoopLatch())))
      return createStringError("its stores might change the containers that it reads; keep their "
                               "sizes and data in locals");
  for (BasicBlock *block : divergence.blocks)
    for (Instruction &instruction : *block)
      if (auto *store = dyn_cast<StoreInst>(&instruction))
        if (Error error = finder.addStore(*store))
          return error;
  if (lanes.cells.size() > mostCells)
    return createStringError("it writes to too many places");
  for (BasicBlock *block : divergence.blocks)
    for (Instruction &instruction : *block)
      if (auto *load = dyn_cast<LoadInst>(&instruction))
        if (Error error = finder.addLoad(*load))
          return error;
  finder.groupCells();
  return finder.separateCells();
}

} // namespace ct
