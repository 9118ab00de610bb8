#include "passes/transforms/callees.h"

#include "passes/ir/calls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>

namespace ct {
namespace {

using namespace llvm;

constexpr double leastCalls = 100;

struct Target {
  Function *function;
  double entries; ///< Through a pointer.
};

std::vector<Target> targetsIn(Module &module, const Flows &flows) {
  const DenseMap<const Function *, double> direct = directCallsIn(flows);
  std::vector<Target> targets;
  for (Function &function : module)
    if (const auto flow = flows.find(&function);
        flow != flows.end() && function.hasAddressTaken() && !function.isInterposable())
      targets.push_back(
          {&function, flow->second.runs(&function.getEntryBlock()) - direct.lookup(&function)});
  std::ranges::stable_sort(targets, std::greater(), &Target::entries);
  return targets;
}

/// The target whose count matches the call's, else the two that take most calls of its type. Each
/// comes with its share of the call.
std::vector<Target> guessFor(const CallBase &call, double runs, std::vector<Target> targets) {
  std::erase_if(targets, [&](const Target &target) {
    return target.entries <= 0 || target.function->getFunctionType() != call.getFunctionType() ||
           target.function->getCallingConv() != call.getCallingConv() ||
           !isLegalToPromote(call, target.function);
  });
  double total = 0;
  for (const Target &target : targets) {
    if (std::abs(target.entries - runs) <= 0.001 * runs)
      return {{target.function, 0.99}};
    total += target.entries;
  }
  targets.resize(std::min<size_t>(targets.size(), 2));
  for (Target &target : targets)
    target.entries /= std::max(total, runs);
  std::erase_if(targets, [](const Target &target) { return target.entries < 0.3; });
  return targets;
}

} // namespace

void promoteLikelyCallees(Module &module, const Flows &flows) {
  const std::vector<Target> targets = targetsIn(module, flows);
  std::vector<std::pair<CallBase *, std::vector<Target>>> guesses;
  for (Function &function : module)
    if (const auto flow = flows.find(&function); flow != flows.end() && !function.hasOptNone())
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction);
            call && call->isIndirectCall() && !call->isMustTailCall() &&
            flow->second.runs(call->getParent()) >= leastCalls)
          guesses.emplace_back(call,
                               guessFor(*call, flow->second.runs(call->getParent()), targets));

  for (const auto &[call, likely] : guesses) {
    double left = 1;
    for (const auto &[function, share] : likely) {
      left -= share;
      promoteCallWithIfThenElse(*call, function,
                                MDBuilder(module.getContext())
                                    .createBranchWeights(static_cast<uint32_t>(1000 * share),
                                                         static_cast<uint32_t>(1000 * left + 1)));
    }
  }
}

} // namespace ct
