#include "passes/transforms/clones.h"

#include "passes/ir/arithmetic.h"
#include "passes/transforms/cpu_dispatch.h"
#include "passes/transforms/shapes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace ct {

using namespace llvm;

namespace {

StringRef featuresOf(const Function &function) {
  return function.getFnAttribute("target-features").getValueAsString();
}

/// Clang lists every feature that the CPU implies. `sign` is + for those on, - for those refused.
bool lists(const Function &function, char sign, StringRef feature) {
  return is_contained(split(featuresOf(function), ','), sign + feature.str());
}

/// Such a value travels in other registers once the wider ones exist.
bool holdsWideVector(Type *type) {
  if (type->isVectorTy())
    return type->getPrimitiveSizeInBits().getKnownMinValue() > 128 ||
           type->getScalarSizeInBits() < 8;
  return any_of(type->subtypes(), holdsWideVector);
}

bool preventsClone(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call)
    return false;
  switch (call->getIntrinsicID()) {
  case Intrinsic::not_intrinsic:
    return call->isMustTailCall() || holdsWideVector(call->getFunctionType());
  case Intrinsic::returnaddress:
  case Intrinsic::addressofreturnaddress:
  case Intrinsic::frameaddress:
  case Intrinsic::localescape:
    return true;
  default:
    return false;
  }
}

bool canClone(const Function &function) {
  for (auto attribute : {Attribute::Naked, Attribute::StrictFP, Attribute::NoImplicitFloat,
                         Attribute::PresplitCoroutine, Attribute::ReturnsTwice})
    if (function.hasFnAttribute(attribute))
      return false;
  return !function.isVarArg() && !function.hasAvailableExternallyLinkage() &&
         function.getCallingConv() != CallingConv::X86_INTR &&
         !holdsWideVector(function.getFunctionType()) &&
         none_of(function, [](const BasicBlock &block) { return block.hasAddressTaken(); }) &&
         none_of(instructions(function), preventsClone);
}

Function &copyOf(Function &function, StringRef suffix) {
  ValueToValueMapTy map;
  Function &copy = *CloneFunction(&function, map);
  copy.setName(function.getName() + "." + suffix);
  copy.setLinkage(GlobalValue::InternalLinkage);
  copy.setComdat(nullptr);
  // Inlined at link time, it would take its instructions past the check.
  copy.removeFnAttr(Attribute::AlwaysInline);
  copy.addFnAttr(Attribute::NoInline);
  return copy;
}

void widen(Function &copy, const CpuLevel &level) {
  if (!fusesMultiplyAdds(copy)) {
    splitMultiplyAdds(copy);
    // The linker would inline a multiply-add of another unit, which would then be fused.
    for (Instruction &instruction : instructions(copy))
      if (auto *call = dyn_cast<CallBase>(&instruction);
          call && !isa<IntrinsicInst>(call) && !call->isInlineAsm()) {
        call->removeFnAttr(Attribute::AlwaysInline);
        call->setIsNoInline();
      }
  }
  for (const CpuFeature &feature : level.features)
    addFeatures(copy, std::string("+") + feature.name);
  // LLVM assumes that AVX-512 comes with fast gathers, but on many CPUs separate loads beat them.
  addFeatures(copy, "+prefer-no-gather,+prefer-no-scatter");
}

} // namespace

void addFeatures(Function &function, StringRef features) {
  StringRef old = featuresOf(function);
  function.addFnAttr("target-features", (old + (old.empty() ? "" : ",") + features).str());
}

Function &Cloner::copyToTune(Function &function, const CpuLevel *level) {
  const auto listed = [&](char sign) {
    return [&, sign](const CpuFeature &feature) { return lists(function, sign, feature.name); };
  };
  if (level && (function.getParent()->getTargetTriple().getArch() != Triple::x86_64 ||
                any_of(level->features, listed('-'))))
    level = nullptr;
  const CpuLevel *lacking = level && !all_of(level->features, listed('+')) ? level : nullptr;
  const bool isCopyable = canClone(function);
  if (lacking && !isCopyable)
    return function;

  Function *tuned = &function;
  if (Instruction *shapeTest = isCopyable ? addShapeTest(function, runner) : nullptr;
      shapeTest || lacking) {
    tuned = &copyOf(function, lacking ? lacking->name : anyCpuSuffix);
    addDispatch(function, *tuned, lacking, shapeTest, pretendOldCpu);
    runner.forget(function);
    if (lacking)
      widen(*tuned, *lacking);
    // Each call of the others has to go through the test.
    if (!shapeTest)
      clones.push_back({&function, tuned, lacking});
  }
  if (level)
    tuned->addFnAttr("prefer-vector-width", level->vectorBits);
  return *tuned;
}

void Cloner::connectClones() {
  for (const Clone &callee : clones) {
    if (callee.original->isInterposable() || !callee.original->isDSOLocal())
      continue;
    callee.original->replaceUsesWithIf(callee.copy, [&](Use &use) {
      auto *call = dyn_cast<CallBase>(use.getUser());
      return call && call->isCallee(&use) && any_of(clones, [&](const Clone &caller) {
               return caller.copy == call->getFunction() && caller.level == callee.level;
             });
    });
  }
}

} // namespace ct
