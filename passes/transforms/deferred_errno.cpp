#include "passes/transforms/deferred_errno.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ct {

using namespace llvm;

namespace {

bool isRootWithErrno(const Instruction &instruction, const TargetLibraryInfo &library) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  LibFunc known = NotLibFunc;
  return call && library.getLibFunc(*call, known) &&
         (known == LibFunc_sqrt || known == LibFunc_sqrtf) && call->mayWriteToMemory() &&
         !call->isStrictFP();
}

bool maySeeErrno(Instruction &instruction, CallInst &root, AAResults &aliases) {
  if (!instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects())
    return false;
  if (isa<NoAliasScopeDeclInst>(instruction) || instruction.isLifetimeStartOrEnd())
    return false;
  if (auto *fill = dyn_cast<MemSetInst>(&instruction))
    return isModSet(aliases.getModRefInfo(&root, MemoryLocation::getForDest(fill)));
  std::optional<MemoryLocation> location = MemoryLocation::getOrNone(&instruction);
  return !location || isModSet(aliases.getModRefInfo(&root, location));
}

/// Empty if the loop has none, or if their errno could be seen before it ends.
std::vector<CallInst *> deferrableRoots(Loop &loop, const TargetLibraryInfo &library,
                                        AAResults &aliases) {
  std::vector<CallInst *> roots;
  std::vector<Instruction *> others;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (isRootWithErrno(instruction, library))
        roots.push_back(cast<CallInst>(&instruction));
      else
        others.push_back(&instruction);
  if (roots.empty() || !loop.hasDedicatedExits() ||
      any_of(others, [&](Instruction *i) { return maySeeErrno(*i, *roots.front(), aliases); }))
    return {};
  return roots;
}

void defer(Loop &loop, ArrayRef<CallInst *> roots) {
  BasicBlock &entry = loop.getHeader()->getParent()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  // In memory, since to Polly a scalar would tie all the statements of the nest together.
  Type *word = builder.getInt32Ty();
  Value *failed = builder.CreateAlloca(word);
  builder.SetInsertPoint(entry.getFirstNonPHIOrDbgOrAlloca());
  builder.CreateStore(builder.getInt32(0), failed);

  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  for (BasicBlock *exit : exits) {
    builder.SetInsertPoint(exit->getFirstInsertionPt());
    Type *type = roots.front()->getType();
    Value *argument =
        builder.CreateSelect(builder.CreateIsNotNull(builder.CreateLoad(word, failed)),
                             ConstantFP::get(type, -1), ConstantFP::get(type, 1));
    builder.CreateStore(builder.getInt32(0), failed);
    Instruction *report = builder.Insert(roots.front()->clone());
    report->setOperand(0, argument);
  }

  for (CallInst *root : roots) {
    builder.SetInsertPoint(root);
    Value *argument = root->getArgOperand(0);
    Value *negative = builder.CreateFCmpOLT(argument, ConstantFP::get(root->getType(), 0));
    Value *before = builder.CreateLoad(word, failed);
    builder.CreateStore(builder.CreateOr(before, builder.CreateZExt(negative, word)), failed);
    root->replaceAllUsesWith(builder.CreateUnaryIntrinsic(Intrinsic::sqrt, argument, root));
    root->eraseFromParent();
  }
}

} // namespace

Expected<bool> deferErrno(Function &function, PassRunner &runner) {
  auto &library = runner.analysis<TargetLibraryAnalysis>(function);
  if (none_of(instructions(function), [&](Instruction &i) { return isRootWithErrno(i, library); }))
    return false;
  if (Error error = runner.run("loop-simplify", function))
    return error;

  bool changed = false;
  // Outer loops come first, and leave no roots for those inside them.
  for (Loop *loop : runner.analysis<LoopAnalysis>(function).getLoopsInPreorder()) {
    std::vector<CallInst *> roots =
        deferrableRoots(*loop, library, runner.analysis<AAManager>(function));
    if (!roots.empty()) {
      defer(*loop, roots);
      changed = true;
    }
  }
  runner.forget(function);
  return changed;
}

} // namespace ct
