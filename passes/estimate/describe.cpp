#include "passes/estimate/cycles.h"
#include "passes/estimate/operations.h"
#include "passes/ir/calls.h"
#include "passes/ir/frontend.h"
#include "passes/recipe/catalogue.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace ct {
namespace {

using namespace llvm;

/// Each function's attributes name its own CPU.
Expected<std::unique_ptr<TargetMachine>> machineFor(const Module &module) {
  [[maybe_unused]] static const bool ready = InitializeNativeTarget();
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(module.getTargetTriple(), problem);
  if (!target)
    return createStringError(problem);
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(module.getTargetTriple(), "", "", {}, std::nullopt));
}

/// A recipe has only clones that this CPU runs, so the original does nothing but call its clone.
Function *cloneOf(const Function &function) {
  for (const StringRef level : findEntry(entries::clone)->values)
    if (Function *clone =
            function.getParent()->getFunction((function.getName() + "." + level).str()))
      return clone;
  return function.getParent()->getFunction((function.getName() + "." + anyCpuSuffix).str());
}

using Calls = DenseMap<const Function *, double>;

void describeFunction(Function &function, const TargetMachine &machine, const Origins &origins,
                      Calls &calls, CodeFeatures &features) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  const BlockEstimates blocks = estimateBlocks(function, loops, calls.lookup(&function), origins);
  for (const BasicBlock &block : function) {
    addOperations(block, blocks.lookup(&block).runs, features);
    for (const Instruction &instruction : block)
      if (const Function *callee = directCallee(instruction))
        calls[callee] += blocks.lookup(&block).runs;
  }
  const TargetLibraryInfoImpl libraryOfTarget(Triple(function.getParent()->getTargetTriple()));
  TargetLibraryInfo library(libraryOfTarget);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  addCpuFeatures(function, loops, evolution, machine.getTargetTransformInfo(function), blocks,
                 features);
}

} // namespace

Expected<CodeFeatures> describeCode(const std::string &optimisedPath, const Origins &origins) {
  LLVMContext context;
  auto module = readBitcode(optimisedPath, context);
  if (!module)
    return module.takeError();
  auto machine = machineFor(**module);
  if (!machine)
    return machine.takeError();

  CodeFeatures features;
  Calls calls;
  const std::vector<CallGraphEntry> order = calleesFirst(**module);
  for (const auto &[function, isRecursive] : reverse(order)) {
    const DISubprogram *mark = function->getSubprogram();
    const auto origin = origins.functions.find(mark ? mark->getName().str() : "");
    if (origin == origins.functions.end())
      continue;
    // Inlining leaves the calls of a recursive function uncountable, so the profile's stay.
    if (isRecursive)
      calls[function] = origin->second.entries;
    else if (function->getName() == origin->first)
      calls[function] += origin->second.fromOutside;
    const double entries = calls.lookup(function);
    if (const Function *clone = cloneOf(*function))
      calls[clone] += entries;
    else if (entries > 0)
      describeFunction(*function, **machine, origins, calls, features);
  }
  return features;
}

} // namespace ct
