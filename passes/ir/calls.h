#pragma once

#include <vector>

namespace llvm {
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace ct {

/// The function that an instruction calls by name or by an alias; null if there is none.
llvm::Function *directCallee(const llvm::Instruction &instruction);

struct CallGraphEntry {
  llvm::Function *function;
  bool isRecursive;
};

/// The module's definitions, each after those that it calls, recursion aside.
std::vector<CallGraphEntry> calleesFirst(llvm::Module &module);

} // namespace ct
