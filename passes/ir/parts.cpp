#include "passes/ir/parts.h"

#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ct {

using namespace llvm;

namespace {

/// In instructions. Each part costs a start of clang.
constexpr unsigned largeModule = 40'000, hotPartSize = 3'000, coldPartSize = 30'000;

void dropUnused(Module &module) {
  ModuleAnalysisManager unused;
  GlobalDCEPass().run(module, unused);
}

bool hasHotBlock(const Function &function, const ProfileSummaryInfo &summary) {
  if (!function.getEntryCount())
    return false;
  const LoopInfo loops{DominatorTree(const_cast<Function &>(function))};
  const BranchProbabilityInfo probabilities(function, loops);
  BlockFrequencyInfo frequencies(function, probabilities, loops);
  return any_of(function,
                [&](const BasicBlock &block) { return summary.isHotBlock(&block, &frequencies); });
}

bool canMove(const Function &function) {
  return !function.isDeclaration() &&
         (function.hasLocalLinkage() || function.hasExternalLinkage()) && !function.hasComdat() &&
         !function.hasSection() && none_of(function.users(), IsaPred<GlobalAlias, GlobalIFunc>) &&
         none_of(function, [](const BasicBlock &block) { return block.hasAddressTaken(); });
}

/// Each part that uses it gets a copy.
bool isLiteral(const GlobalValue &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  return variable && variable->hasPrivateLinkage() && variable->isConstant() &&
         variable->hasGlobalUnnamedAddr() && !variable->getInitializer()->needsRelocation();
}

bool isTable(const GlobalValue &value) {
  const auto *variable = dyn_cast<GlobalVariable>(&value);
  return variable && variable->isConstant() && variable->hasDefinitiveInitializer() &&
         !variable->hasComdat() && !variable->getInitializer()->needsRelocation();
}

void shareLocals(Module &module, const std::string &suffix) {
  for (GlobalValue &value : module.global_values())
    if (value.hasLocalLinkage() && !isLiteral(value)) {
      value.setName(value.getName() + suffix);
      value.setLinkage(GlobalValue::ExternalLinkage);
      value.setVisibility(GlobalValue::HiddenVisibility);
    }
}

using PartNumbers = DenseMap<const GlobalValue *, size_t>;

std::unique_ptr<Module> partOf(const Module &whole, const PartNumbers &numbers, size_t number) {
  ValueToValueMapTy copies;
  std::unique_ptr<Module> part = CloneModule(whole, copies, [&](const GlobalValue *value) {
    return numbers.lookup(value) == number || value->hasAvailableExternallyLinkage() ||
           isLiteral(*value) || isTable(*value);
  });
  const bool isPreemptible =
      whole.getPICLevel() != PICLevel::NotPIC && whole.getPIELevel() == PIELevel::Default;
  for (const GlobalValue &value : whole.global_values()) {
    if (numbers.lookup(&value) == number || value.isDeclarationForLinker() || isLiteral(value))
      continue;
    auto *copy = cast<GlobalValue>(copies[&value]);
    if (isTable(value))
      copy->setLinkage(GlobalValue::AvailableExternallyLinkage);
    if (isPreemptible && copy->hasDefaultVisibility())
      copy->setDSOLocal(false);
  }
  dropUnused(*part);
  return part;
}

/// Assembly may name a local symbol, and a group's members must stay as they are.
bool canSplit(const Module &module) {
  return module.getModuleInlineAsm().empty() && !module.getNamedGlobal("llvm.compiler.used") &&
         !module.getNamedGlobal("llvm.used") &&
         none_of(module.global_values(), [](const GlobalValue &value) {
           return value.hasLocalLinkage() && value.hasComdat();
         });
}

} // namespace

bool isLarge(const Module &module) {
  return module.getInstructionCount() > largeModule;
}

std::vector<ModulePart> splitIntoParts(std::unique_ptr<Module> module, const std::string &suffix) {
  std::vector<ModulePart> parts(1);
  if (!isLarge(*module) || !canSplit(*module)) {
    parts.front().module = std::move(module);
    return parts;
  }
  dropUnused(*module);
  const ProfileSummaryInfo summary(*module);
  parts.front().isHot = false;
  PartNumbers numbers;
  struct {
    size_t number = 0;
    unsigned room = 0;
  } hot, cold{0, coldPartSize};
  for (const Function &function : *module) {
    const bool isHot = hasHotBlock(function, summary);
    if (!canMove(function)) {
      parts.front().isHot |= isHot && !function.isDeclarationForLinker();
      continue;
    }
    auto &open = isHot ? hot : cold;
    const unsigned size = function.getInstructionCount();
    if (size > open.room) {
      open = {parts.size(), isHot ? hotPartSize : coldPartSize};
      parts.push_back({.isHot = isHot});
    }
    numbers[&function] = open.number;
    open.room -= std::min(size, open.room);
  }
  shareLocals(*module, suffix);
  for (const auto &[number, part] : enumerate(parts))
    part.module = partOf(*module, numbers, number);
  return parts;
}

} // namespace ct
