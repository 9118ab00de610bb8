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

void turnIntoBranch(SelectInst &select) {
  IRBuilder<> builder(&select);
  BasicBlock *before = select.getParent();
  // A select on poison is harmless, but a branch on it is undefined.
  Instruction *taken =
      SplitBlockAndInsertIfThen(builder.CreateFreeze(select.getCondition()), &select, false,
                                select.getMetadata(LLVMContext::MD_prof));
  builder.SetInsertPoint(&select);
  PHINode *result = builder.CreatePHI(select.getType(), 2);
  result->addIncoming(select.getTrueValue(), taken->getParent());
  result->addIncoming(select.getFalseValue(), before);
  select.replaceAllUsesWith(result);
  select.eraseFromParent();
}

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
