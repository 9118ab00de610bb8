#include "passes/ir/calls.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace ct {

llvm::Function *directCallee(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (!call)
    return nullptr;
  return llvm::dyn_cast<llvm::Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
}

std::vector<CallGraphEntry> calleesFirst(llvm::Module &module) {
  // LLVM's graph misses calls through aliases, which is how C++ calls most constructors, and its
  // root does not reach functions that only such calls reach.
  llvm::CallGraph graph(module);
  for (llvm::Function &function : module) {
    graph.getExternalCallingNode()->addCalledFunction(nullptr, graph[&function]);
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (llvm::Function *callee = directCallee(instruction))
        if (callee != llvm::cast<llvm::CallBase>(instruction).getCalledFunction())
          graph[&function]->addCalledFunction(nullptr, graph[callee]);
  }

  std::vector<CallGraphEntry> order;
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group)
    for (const llvm::CallGraphNode *node : *group)
      if (llvm::Function *function = node->getFunction(); function && !function->isDeclaration())
        order.push_back({function, group.hasCycle()});
  return order;
}

llvm::DenseMap<const llvm::Function *, double> directCallsIn(const Flows &flows) {
  llvm::DenseMap<const llvm::Function *, double> calls;
  for (const auto &[function, flow] : flows)
    for (const llvm::Instruction &instruction : llvm::instructions(*function))
      if (const llvm::Function *callee = directCallee(instruction))
        calls[callee] += flow.runs(instruction.getParent());
  return calls;
}

} // namespace ct
