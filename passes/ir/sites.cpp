#include "passes/ir/sites.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ct {
namespace {

using BlockPositions = llvm::DenseMap<const llvm::BasicBlock *, unsigned>;

void appendNests(std::vector<llvm::Loop *> siblings, const BlockPositions &positions,
                 std::vector<llvm::Loop *> &result) {
  llvm::sort(siblings, [&](const llvm::Loop *left, const llvm::Loop *right) {
    return positions.at(left->getHeader()) < positions.at(right->getHeader());
  });
  for (llvm::Loop *loop : siblings) {
    result.push_back(loop);
    appendNests(loop->getSubLoops(), positions, result);
  }
}

bool mustBeUnique(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (!call)
    return false;
  // A colon may end a label, which the assembler would refuse to define twice.
  if (const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()))
    return llvm::StringRef(assembly->getAsmString()).contains(':');
  return call->cannotDuplicate();
}

bool canBeCopied(const llvm::Function &function) {
  // A static table of label addresses would send the copy into the original's blocks.
  const bool hasLabelAddresses =
      llvm::any_of(function, [](const llvm::BasicBlock &block) { return block.hasAddressTaken(); });
  return !hasLabelAddresses && !function.isPresplitCoroutine() &&
         llvm::none_of(llvm::instructions(function), mustBeUnique);
}

bool isDirectCall(const llvm::Use &use) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
  return call && call->isCallee(&use);
}

} // namespace

std::vector<llvm::Loop *> sourceLoops(const llvm::LoopInfo &loops) {
  std::vector<llvm::Loop *> result;
  if (loops.empty())
    return result;
  // The front end lays blocks out as it meets them in the source.
  BlockPositions positions;
  for (const llvm::BasicBlock &block : *(*loops.begin())->getHeader()->getParent())
    positions.try_emplace(&block, positions.size());
  appendNests(loops.getTopLevelLoops(), positions, result);
  return result;
}

llvm::Function *makePrivateCopy(llvm::Function &function) {
  const bool isShared = function.hasLinkOnceODRLinkage() || function.hasWeakODRLinkage() ||
                        function.hasAvailableExternallyLinkage();
  if (!isShared || llvm::none_of(function.uses(), isDirectCall) || !canBeCopied(function))
    return nullptr;

  llvm::ValueToValueMapTy values;
  llvm::Function *copy = llvm::CloneFunction(&function, values);
  copy->setName(function.getName() + ".private");
  copy->setLinkage(llvm::GlobalValue::InternalLinkage);
  copy->setComdat(nullptr);
  function.replaceUsesWithIf(copy, isDirectCall);
  return copy;
}

} // namespace ct
