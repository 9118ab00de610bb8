#pragma once

#include "passes/ir/layout.h"

namespace ct {

/// The function that an instruction calls by name or by an alias; null if there is none.
llvm::Function *directCallee(const llvm::Instruction &instruction);

struct CallGraphEntry {
  llvm::Function *function;
  bool isRecursive;
};

/// The module's definitions, each after those that it calls, recursion aside.
std::vector<CallGraphEntry> calleesFirst(llvm::Module &module);

/// How often the functions that ran called each function by name.
llvm::DenseMap<const llvm::Function *, double> directCallsIn(const Flows &flows);

} // namespace ct
