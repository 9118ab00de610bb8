#include "passes/transforms/conditions.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace ct {

using namespace llvm;

namespace {

/// A profile that shows one way nine times in ten shows a branch that the CPU will predict.
bool isOneSided(const Instruction &decision) {
  uint64_t taken = 0, untaken = 0;
  return extractBranchWeights(decision, taken, untaken) &&
         std::max(taken, untaken) > 9 * std::min(taken, untaken);
}

} // namespace

void preferSelects(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  MDNode *unpredictable = MDBuilder(function.getContext()).createUnpredictable();
  for (Instruction &instruction : instructions(function)) {
    auto *branch = dyn_cast<BranchInst>(&instruction);
    Loop *loop = loops.getLoopFor(instruction.getParent());
    bool decides =
        isa<SelectInst>(instruction) ||
        (branch && branch->isConditional() && !(loop && loop->isLoopExiting(branch->getParent())));
    if (decides && !isOneSided(instruction))
      instruction.setMetadata(LLVMContext::MD_unpredictable, unpredictable);
  }
}

void settleBranches(Function &function) {
  for (BasicBlock &block : function)
    block.getTerminator()->setMetadata(LLVMContext::MD_unpredictable, nullptr);
}

std::vector<Instruction *> workFor(const Use &value) {
  const BasicBlock *block = cast<Instruction>(value.getUser())->getParent();
  std::vector<Instruction *> work;
  SmallPtrSet<const User *, 16> inside;
  auto *step = dyn_cast<Instruction>(value);
  if (step && (!step->hasOneUse() || step->getParent() != block))
    return work;
  for (; step; step = step->getPrevNode())
    if (!isa<PHINode, AllocaInst>(step) && !step->mayReadOrWriteMemory() &&
        !step->mayHaveSideEffects() && !step->use_empty() &&
        (step == value ||
         all_of(step->users(), [&](const User *user) { return inside.contains(user); }))) {
      work.push_back(step);
      inside.insert(step);
    }
  return work;
}

void turnIntoBranch(SelectInst &select) {
  const std::array work = {workFor(select.getOperandUse(1)), workFor(select.getOperandUse(2))};
  IRBuilder<> builder(&select);
  std::array<Instruction *, 2> ways = {};
  // A select on poison is harmless, but a branch on it is undefined.
  SplitBlockAndInsertIfThenElse(builder.CreateFreeze(select.getCondition()), &select, ways.data(),
                                &ways[1], select.getMetadata(LLVMContext::MD_prof));
  builder.SetInsertPoint(&select);
  PHINode *result = builder.CreatePHI(select.getType(), 2);
  for (const auto &[way, end] : enumerate(ways)) {
    for (Instruction *step : reverse(work[way]))
      step->moveBefore(end->getIterator());
    result->addIncoming(select.getOperand(way + 1), end->getParent());
  }
  select.replaceAllUsesWith(result);
  select.eraseFromParent();
}

void preferBranches(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  std::vector<SelectInst *> selects;
  for (Instruction &instruction : instructions(function))
    if (auto *select = dyn_cast<SelectInst>(&instruction);
        select && loops.getLoopFor(select->getParent()) && !select->getType()->isVectorTy() &&
        !select->getType()->isIntegerTy(1))
      selects.push_back(select);
  for (SelectInst *select : selects)
    turnIntoBranch(*select);
}

} // namespace ct
