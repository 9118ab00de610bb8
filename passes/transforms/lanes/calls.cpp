#include "passes/transforms/lanes/calls.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ct {

using namespace llvm;

namespace {

constexpr StringRef exactIntrinsics[] = {
    "abs",  "bswap",    "ceil",  "copysign", "ctlz",   "ctpop",  "cttz",     "fabs", "floor",
    "fma",  "fmuladd",  "fshl",  "fshr",     "maxnum", "minnum", "sadd.sat", "smax", "smin",
    "sqrt", "ssub.sat", "trunc", "uadd.sat", "umax",   "umin",   "usub.sat"};

/// Each gives a NaN with EDOM.
constexpr StringRef mathsFunctions[] = {
    "acos", "asin",  "atan", "atan2", "cbrt",  "cos",  "cosh", "erf", "exp",  "exp2", "expm1",
    "fmod", "hypot", "log",  "log10", "log1p", "log2", "pow",  "sin", "sinh", "tan",  "tanh"};

bool isOneOf(ArrayRef<StringRef> names, StringRef name) {
  return is_contained(names, name) || (name.consume_back("f") && is_contained(names, name));
}

} // namespace

CallKind kindOfCall(const Instruction &instruction) {
  if (!isa<CallBase>(instruction))
    return CallKind::None;
  if (isa<AssumeInst, NoAliasScopeDeclInst>(instruction))
    return CallKind::Hint;
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || call->isStrictFP() || call->hasOperandBundles() || call->isConvergent() ||
      call->isMustTailCall())
    return CallKind::Other;
  const StringRef name = callee->getName();
  if (callee->isIntrinsic() &&
      is_contained(exactIntrinsics,
                   Intrinsic::getBaseName(callee->getIntrinsicID()).split('.').second))
    return CallKind::Exact;
  if (callee->isDeclaration() && (name == "__muldc3" || name == "__mulsc3"))
    return CallKind::ComplexFix;
  if (!call->willReturn() || !call->doesNotThrow() || call->getType()->isVoidTy())
    return CallKind::Other;
  if (call->doesNotAccessMemory())
    return callee->isIntrinsic() &&
                   !isOneOf(mathsFunctions,
                            Intrinsic::getBaseName(callee->getIntrinsicID()).split('.').second)
               ? CallKind::Other
               : CallKind::Pure;
  if (!callee->isDeclaration() || !call->onlyWritesMemory())
    return CallKind::Other;
  return isOneOf({"sqrt"}, name)         ? CallKind::Root
         : isOneOf(mathsFunctions, name) ? CallKind::SetsErrno
                                         : CallKind::Other;
}

bool isKnownCall(const CallBase &call, const TargetLibraryInfo &library) {
  const CallKind kind = kindOfCall(call);
  LibFunc known = NotLibFunc;
  if (kind == CallKind::Root || kind == CallKind::SetsErrno)
    return library.getLibFunc(*call.getCalledFunction(), known) && library.has(known);
  return kind != CallKind::Other;
}

bool isGivenUp(const BasicBlock &block) {
  const auto isFix = [](const Instruction &instruction) {
    return kindOfCall(instruction) == CallKind::ComplexFix;
  };
  return any_of(block, isFix) && all_of(drop_end(block), [&](const Instruction &instruction) {
           return isFix(instruction) ||
                  (!instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects());
         });
}

} // namespace ct
