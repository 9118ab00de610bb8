#include "passes/ir/imports.h"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace ct {

using namespace llvm;

namespace {

constexpr StringLiteral unwindingAttribute = "clang-tune-unwinding";
constexpr StringRef handled = "handled", ruledOut = "ruled-out";

bool anyCall(const Function &function, function_ref<bool(const CallBase &)> holds) {
  return any_of(instructions(function), [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call && holds(*call);
  });
}

bool isRealCall(const CallBase &call) {
  return !isa<IntrinsicInst>(call) && !call.isInlineAsm();
}

bool handlesExceptions(const Function &function) {
  return !function.isDeclaration() && (function.hasPersonalityFn() || !function.doesNotThrow());
}

bool callsWhatMayThrow(const Function &function) {
  return anyCall(function, [](const CallBase &call) {
    return isRealCall(call) &&
           !(call.getCalledFunction() && call.getCalledFunction()->doesNotThrow());
  });
}

StringRef unwindingOf(const Function &function) {
  return function.getFnAttribute(unwindingAttribute).getValueAsString();
}

/// What was inferred from the body goes with it.
void forgetBody(Function &function) {
  function.deleteBody();
  function.setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  AttributeMask inferred;
  for (const auto kind :
       {Attribute::Returned, Attribute::Captures, Attribute::ReadNone, Attribute::ReadOnly,
        Attribute::WriteOnly, Attribute::Initializes, Attribute::NoFree, Attribute::Range,
        Attribute::NoFPClass, Attribute::NonNull, Attribute::NoAlias, Attribute::NoUndef})
    inferred.addAttribute(kind);
  function.removeRetAttrs(inferred);
  for (Argument &argument : function.args())
    argument.removeAttrs(inferred);
}

} // namespace

void markUnwinding(Module &module) {
  const StringRef kind = any_of(module, handlesExceptions)   ? handled
                         : any_of(module, callsWhatMayThrow) ? ruledOut
                                                             : StringRef();
  for (Function &function : module)
    if (!function.isDeclaration() && !kind.empty())
      function.addFnAttr(unwindingAttribute, kind);
}

void dropUnsafeImports(Module &module, const StringSet<> &interposable) {
  const bool rulesOut = any_of(module, [](const Function &function) {
    return !function.isDeclarationForLinker() && unwindingOf(function) == ruledOut;
  });
  const bool handles = any_of(module, [](const Function &function) {
    return !function.isDeclaration() && unwindingOf(function) == handled;
  });
  const StringRef foreign = rulesOut ? handled : ruledOut;
  for (Function &function : module)
    if (function.hasAvailableExternallyLinkage() &&
        (interposable.contains(function.getName()) ||
         (handles && unwindingOf(function) == foreign && anyCall(function, isRealCall))))
      forgetBody(function);
  for (GlobalVariable &variable : module.globals())
    if (variable.hasAvailableExternallyLinkage() && interposable.contains(variable.getName())) {
      variable.setInitializer(nullptr);
      variable.setLinkage(GlobalValue::ExternalLinkage);
    }
}

bool assemblyReadsFiles(const Module &module) {
  const auto reads = [](StringRef text) { return text.contains_insensitive(".inc"); };
  return reads(module.getModuleInlineAsm()) || any_of(module, [&](const Function &function) {
           return anyCall(function, [&](const CallBase &call) {
             const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
             return assembly && reads(assembly->getAsmString());
           });
         });
}

} // namespace ct
