#include "passes/transforms/inlining.h"

#include "passes/ir/frames.h"
#include "passes/transforms/marks.h"
#include "passes/transforms/settings.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace ct {

using namespace llvm;

namespace {

/// What `inline-callees` may add to one function, in instructions from the front end.
constexpr unsigned maxGrowth = 30000;

/// Forced inlining skips LLVM's own checks, so they are made here.
bool canForce(const CallBase &call) {
  const Function *caller = call.getCaller();
  const Function *callee = call.getCalledFunction();
  return callee && callee != caller && workloadRan(*caller) && workloadRan(*callee) &&
         !callee->isInterposable() && !call.isNoInline() &&
         callee->getFnAttribute("target-features") == caller->getFnAttribute("target-features") &&
         AttributeFuncs::areInlineCompatible(*caller, *callee);
}

void addCallsOf(Function &callee, std::vector<CallBase *> &calls) {
  for (User *user : callee.users())
    if (auto *call = dyn_cast<CallBase>(user);
        call && call->getCalledFunction() == &callee && canForce(*call))
      calls.push_back(call);
}

void addCallsIn(Function &caller, unsigned maxSize, std::vector<CallBase *> &calls) {
  // Smallest first: they gain most for the growth that they cause.
  std::multimap<unsigned, CallBase *> bySize;
  for (Instruction &instruction : instructions(caller))
    if (auto *call = dyn_cast<CallBase>(&instruction); call && canForce(*call))
      bySize.emplace(call->getCalledFunction()->getInstructionCount(), call);

  unsigned growth = 0;
  for (auto [size, call] : bySize) {
    growth += size;
    if (size > maxSize || growth > maxGrowth)
      break;
    calls.push_back(call);
  }
}

Error force(ArrayRef<CallBase *> calls) {
  MapVector<Function *, SmallPtrSet<Function *, 8>> callees;
  for (CallBase *call : calls) {
    call->addFnAttr(Attribute::AlwaysInline);
    callees[call->getCaller()].insert(call->getCalledFunction());
  }
  for (const auto &[caller, inlined] : callees) {
    uint64_t added = 0;
    for (const Function *callee : inlined)
      added += frameBytes(*callee);
    if (Error error = checkFrameGrowth(*caller, 0, added))
      return error;
  }
  return Error::success();
}

} // namespace

Error applyInlining(ArrayRef<Function *> chosen, const Recipe &recipe) {
  for (Function *function : chosen)
    if (valueOf(choicesAt(recipe, siteName(*function)), "inline") == "never" &&
        !function->hasFnAttribute(Attribute::AlwaysInline))
      function->addFnAttr(Attribute::NoInline);

  std::vector<CallBase *> calls;
  for (Function *function : chosen) {
    Recipe choices = choicesAt(recipe, siteName(*function));
    if (valueOf(choices, "inline") == "always")
      addCallsOf(*function, calls);
    if (unsigned maxSize = numberOf(choices, "inline-callees"))
      addCallsIn(*function, maxSize, calls);
  }
  if (calls.empty())
    return Error::success();
  // A buffer would be in every frame of the recursion, and not only in the last.
  const DenseSet<const Function *> recursive = mayRecurse(*calls.front()->getModule());
  std::erase_if(calls, [&](const CallBase *call) {
    return recursive.contains(call->getCaller()) && reachesBuffer(*call->getCalledFunction());
  });
  return force(calls);
}

} // namespace ct
