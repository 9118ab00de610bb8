#include "passes/transforms/edits.h"

#include "passes/ir/calls.h"
#include "passes/transforms/marks.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace ct {

using namespace llvm;

namespace {

/// LLVM's inliner ORs it into the caller, and only the reader of sampled profiles looks at it.
constexpr StringLiteral editedAttribute = "profile-sample-accurate";

bool hasSampledProfile(const Function &function) {
  return function.hasFnAttribute("use-sample-profile");
}

} // namespace

bool canMarkEdits(const Module &module) {
  return none_of(module, hasSampledProfile);
}

void markEdited(Module &module, const std::set<std::string> &verified) {
  for (Function &function : module)
    if (!function.isDeclaration() && !hasSampledProfile(function) &&
        !verified.contains(function.getName().str()))
      function.addFnAttr(editedAttribute, "true");
}

void unmarkEdited(Module &module) {
  for (Function &function : make_filter_range(module, isEdited))
    function.removeFnAttr(editedAttribute);
}

bool isEdited(const Function &function) {
  return function.getFnAttribute(editedAttribute).getValueAsString() == "true" &&
         !hasSampledProfile(function);
}

Recipe allowedIn(const Function &function, Recipe choices) {
  if (isEdited(function))
    std::erase_if(choices, needsVerifiedCode);
  return choices;
}

void keepNestsFromEdits(Module &module, const Recipe &recipe) {
  if (none_of(recipe, rewritesNests) || none_of(module, isEdited))
    return;
  DenseSet<const Function *> reachEdits, reachNests;
  for (const auto &[function, isRecursive] : calleesFirst(module)) {
    const auto calls = [&](const DenseSet<const Function *> &callees) {
      return make_filter_range(instructions(*function), [&](const Instruction &instruction) {
        return callees.contains(directCallee(instruction));
      });
    };
    if (isEdited(*function) || !calls(reachEdits).empty()) {
      reachEdits.insert(function);
      for (Instruction &call : calls(reachNests))
        if (!cast<CallBase>(call).hasFnAttr(Attribute::AlwaysInline))
          cast<CallBase>(call).setIsNoInline();
    }
    if (!isEdited(*function) && (any_of(choicesAt(recipe, siteName(*function)), rewritesNests) ||
                                 (!reachEdits.contains(function) && !calls(reachNests).empty())))
      reachNests.insert(function);
  }
}

} // namespace ct
