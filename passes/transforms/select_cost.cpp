#include "passes/transforms/select_cost.h"

#include "passes/transforms/conditions.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Instructions.h>

namespace ct {

using namespace llvm;

namespace {

constexpr double worstLoss = 1.5, instructionsPerCycle = 3, cyclesPerCall = 6;

using Selects = SmallPtrSet<const Value *, 8>;

/// One iteration of a loop, or the code outside loops.
class Stretch {
public:
  Stretch(const Loop *loop, const TargetTransformInfo &target) : loop(loop), target(target) {}

  /// Its cycles, if these selects were branches that go the cheap way.
  double cycles(const Selects &predicted) {
    ready.clear();
    double longest = loop ? 1 : cyclesPerCall, work = static_cast<double>(code.size());
    for (Instruction *step : code) {
      const double wait = waitFor(*step, predicted.contains(step));
      if (wait >= 0)
        ready[step] = wait + latencyOf(*step);
      if (predicted.contains(step))
        work -= static_cast<double>(std::max(workFor(step->getOperandUse(1)).size(),
                                             workFor(step->getOperandUse(2)).size()));
      if (!loop || any_of(step->users(), [&](const User *user) { return isCarried(user); }))
        longest = std::max(longest, readyAt(step));
    }
    return std::max(longest, work / instructionsPerCycle);
  }

  /// In an order that has operands first.
  std::vector<Instruction *> code;

private:
  bool isCarried(const Value *value) const {
    const auto *phi = dyn_cast<PHINode>(value);
    return phi && loop && phi->getParent() == loop->getHeader();
  }

  /// A counter runs ahead of the rest, so that nothing waits for what follows from it alone.
  static bool counts(const PHINode &phi) {
    return any_of(phi.incoming_values(), [&](const Value *next) {
      const auto *step = dyn_cast<Instruction>(next);
      return step && isa<BinaryOperator, GetElementPtrInst>(step) && step->getOperand(0) == &phi &&
             isa<Constant>(step->getOperand(1));
    });
  }

  /// Negative for a value that does not follow from the iteration before.
  double readyAt(const Value *value) const { return ready.lookup_or(value, loop ? -1 : 0); }

  double waitFor(const Instruction &step, bool isPredicted) const {
    if (isCarried(&step))
      return counts(cast<PHINode>(step)) ? -1 : 0;
    // The wait for the condition is the price of any select, and stays on both sides of the scale.
    if (isPredicted)
      return std::max(readyAt(step.getOperand(0)),
                      std::min(readyAt(step.getOperand(1)), readyAt(step.getOperand(2))));
    double wait = -1;
    for (const Value *operand : step.operands())
      wait = std::max(wait, readyAt(operand));
    return wait;
  }

  double latencyOf(const Instruction &step) const {
    if (isa<PHINode>(step))
      return 0;
    const InstructionCost cost = target.getInstructionCost(&step, TargetTransformInfo::TCK_Latency);
    return cost.isValid() ? static_cast<double>(cost.getValue()) : 1;
  }

  const Loop *loop;
  const TargetTransformInfo &target;
  DenseMap<const Value *, double> ready;
};

std::vector<SelectInst *> tooCostly(Stretch &stretch, bool onlyForced) {
  std::vector<SelectInst *> selects;
  for (Instruction *step : stretch.code)
    if (auto *select = dyn_cast<SelectInst>(step);
        select && !select->getType()->isVectorTy() && !select->getType()->isIntegerTy(1) &&
        (!onlyForced || select->hasMetadata(LLVMContext::MD_unpredictable)))
      selects.push_back(select);
  if (selects.empty())
    return {};
  std::ranges::stable_sort(selects, std::greater(), [](const SelectInst *select) {
    return std::max(workFor(select->getOperandUse(1)).size(),
                    workFor(select->getOperandUse(2)).size());
  });
  const double allowed = worstLoss * stretch.cycles({selects.begin(), selects.end()});
  Selects predicted;
  while (stretch.cycles(predicted) > allowed)
    predicted.insert(selects[predicted.size()]);
  selects.resize(predicted.size());
  return selects;
}

} // namespace

void boundSelectCost(Function &function, bool onlyForced, PassRunner &runner) {
  const LoopInfo &loops = runner.analysis<LoopAnalysis>(function);
  const TargetTransformInfo &target = runner.analysis<TargetIRAnalysis>(function);
  std::vector<Stretch> stretches;
  DenseMap<const Loop *, size_t> positions;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function)) {
    const auto [position, isNew] = positions.try_emplace(loops.getLoopFor(block), stretches.size());
    if (isNew)
      stretches.emplace_back(position->first, target);
    append_range(stretches[position->second].code, make_pointer_range(*block));
  }
  std::vector<SelectInst *> selects;
  for (Stretch &stretch : stretches)
    append_range(selects, tooCostly(stretch, onlyForced));
  for (SelectInst *select : selects)
    turnIntoBranch(*select);
  if (!selects.empty())
    runner.forget(function);
}

} // namespace ct
