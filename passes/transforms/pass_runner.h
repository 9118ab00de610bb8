#pragma once

#include "passes/transforms/settings.h"

#include <llvm/IR/PassManager.h>
#include <llvm/Passes/OptimizationLevel.h>

namespace llvm {
class PassBuilder;
}

namespace ct {

/// Runs passes from inside one of ours. What to run is known only once the code has been seen,
/// long after clang built its pipeline.
class PassRunner {
public:
  PassRunner(llvm::PassBuilder &builder, llvm::OptimizationLevel level, llvm::Module &module,
             llvm::ModuleAnalysisManager &analyses);

  /// `passes` is in the syntax of `opt -passes`.
  llvm::Error run(llvm::StringRef passes, llvm::Function &function);
  llvm::Error run(llvm::StringRef passes, llvm::Module &module);
  /// Clang's function simplification pipeline.
  void simplify(llvm::Function &function);

  llvm::FunctionAnalysisManager &functionAnalyses();
  template <typename Analysis>
  Analysis::Result &analysis(llvm::Function &function) {
    return functionAnalyses().getResult<Analysis>(function);
  }
  /// Call after an edit of the function's blocks or attributes.
  void forget(llvm::Function &function);

  /// Whether the pass that is about to run is one that we asked for.
  bool busy() const { return running; }

private:
  llvm::PassBuilder &builder;
  llvm::OptimizationLevel level;
  llvm::Module &unit;
  llvm::ModuleAnalysisManager &moduleAnalyses;
  bool running = false;
};

} // namespace ct
