#include "passes/ir/arithmetic.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

namespace ct {

using namespace llvm;

namespace {

bool isFloat(const Value &value) {
  return value.getType()->isFPOrFPVectorTy();
}

bool allowsReordering(const Loop &loop) {
  return getBooleanLoopAttribute(&loop, "llvm.loop.vectorize.enable") ||
         getOptionalIntLoopAttribute(&loop, "llvm.loop.vectorize.width") > 1;
}

bool isLooseBy(Function &function, const TargetLibraryInfo *library,
               function_ref<bool(const Instruction &)> mayBeASum) {
  for (const Instruction &instruction : instructions(function)) {
    if (isa<FPMathOperator>(instruction) && instruction.getFastMathFlags().any() &&
        !isa<CallBase>(instruction))
      return true;
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call)
      continue;
    // Clang gives fmin and fmax the flag for zeros by itself, as C leaves their sign open.
    if (isa<FPMathOperator>(call) &&
        (call->hasAllowReassoc() || call->hasAllowContract() || call->hasAllowReciprocal() ||
         call->hasApproxFunc() || call->hasNoNaNs() || call->hasNoInfs()))
      return true;
    if (library && call->getCalledFunction() &&
        library->isFunctionVectorizable(call->getCalledFunction()->getName()))
      return true;
  }
  const LoopInfo loops{DominatorTree(function)};
  for (const Loop *loop : loops.getLoopsInPreorder())
    for (const BasicBlock *block : loop->blocks())
      if (allowsReordering(*loop) && any_of(*block, mayBeASum))
        return true;
  return false;
}

/// IEEE 754 does not say how these round.
bool isInexactFunction(StringRef name) {
  static constexpr StringRef inexact[] = {
      "acos", "acosh", "asin", "asinh", "atan",   "atan2", "atanh", "cbrt",  "cos",
      "cosh", "erf",   "exp",  "exp10", "exp2",   "expm1", "log",   "log10", "log1p",
      "log2", "pow",   "powi", "sin",   "sincos", "sinh",  "tan",   "tanh"};
  name.consume_front("llvm.");
  name = name.split('.').first;
  return is_contained(inexact, name) ||
         ((name.ends_with("f") || name.ends_with("l")) && is_contained(inexact, name.drop_back()));
}

bool isFoldable(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration() || call->isNoBuiltin() || call->arg_empty())
    return false;
  // Every pipeline of clang's turns `pow(x, 2)` into a product, and works out `log(2.0)`, at once.
  const bool isSquare =
      callee->getName().contains("pow") &&
      PatternMatch::match(call->getArgOperand(call->arg_size() - 1), PatternMatch::m_SpecificFP(2));
  return callee->getIntrinsicID() == Intrinsic::fmuladd ||
         (isInexactFunction(callee->getName()) && !isSquare &&
          !all_of(call->args(), IsaPred<Constant>));
}

class Foresight {
public:
  explicit Foresight(bool linkTimeFollows) : linkTimeFollows(linkTimeFollows) {}

  bool mayBecomeKnown(const Value *value) {
    const auto *instruction = dyn_cast<Instruction>(value);
    if (!instruction)
      return !isa<Argument>(value) || linkTimeFollows;
    if (const auto [answer, isNew] = answers.try_emplace(value, false); !isNew)
      return answer->second;
    const bool answer = follows(*instruction);
    return answers[value] = answer;
  }

private:
  bool follows(const Instruction &instruction) {
    const auto known = [&](const Value *operand) { return mayBecomeKnown(operand); };
    if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
      const Value *object = getUnderlyingObject(load->getPointerOperand());
      const auto *global = dyn_cast<GlobalVariable>(object);
      return isa<AllocaInst>(object) || (global && (global->isConstant() || linkTimeFollows));
    }
    if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction) && !isFoldable(instruction))
      return linkTimeFollows;
    return isa<PHINode, SelectInst>(instruction) ? any_of(instruction.operands(), known)
                                                 : all_of(instruction.operands(), known);
  }

  bool linkTimeFollows;
  DenseMap<const Value *, bool> answers;
};

} // namespace

bool mayBeLoose(Function &function, const TargetLibraryInfo *library) {
  return isLooseBy(function, library, [](const Instruction &instruction) {
    return isFloat(instruction) || (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction));
  });
}

bool isLoose(Function &function, const TargetLibraryInfo &library) {
  return isLooseBy(function, &library, isFloat);
}

bool hasFoldables(const Function &function) {
  return any_of(instructions(function), isFoldable);
}

bool mayYetFold(const Function &function, bool linkTimeFollows) {
  Foresight foresight(linkTimeFollows);
  return any_of(instructions(function), [&](const Instruction &instruction) {
    // Two known factors are multiplied by themselves.
    return isFoldable(instruction) &&
           all_of(ArrayRef(instruction.op_begin(), instruction.op_end()).drop_back().take_front(2),
                  [&](const Value *operand) { return foresight.mayBecomeKnown(operand); });
  });
}

void pinFoldables(Function &function) {
  const bool fuses = fusesMultiplyAdds(function);

  for (Instruction &instruction : make_filter_range(instructions(function), isFoldable)) {
    auto &call = cast<CallInst>(instruction);
    const Type *number = call.getType()->getScalarType();
    if (fuses && call.getIntrinsicID() == Intrinsic::fmuladd &&
        (number->isFloatTy() || number->isDoubleTy()))
      call.setCalledFunction(
          Intrinsic::getOrInsertDeclaration(function.getParent(), Intrinsic::fma, call.getType()));
    else
      call.addFnAttr(Attribute::NoBuiltin);
  }
}

void splitMultiplyAdds(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    IRBuilder<> builder(call);
    Value *product = builder.CreateFMul(call->getArgOperand(0), call->getArgOperand(1));
    call->replaceAllUsesWith(builder.CreateFAdd(product, call->getArgOperand(2)));
    call->eraseFromParent();
  }
}

bool fusesMultiplyAdds(const Function &function) {
  const auto features = split(function.getFnAttribute("target-features").getValueAsString(), ',');
  return !function.getParent()->getTargetTriple().isX86() || is_contained(features, "+fma") ||
         is_contained(features, "+fma4");
}

} // namespace ct
