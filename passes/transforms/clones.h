#pragma once

#include "passes/recipe/cpu_levels.h"
#include "passes/transforms/pass_runner.h"

#include <vector>

namespace ct {

/// `features` is like `+avx,-bmi`, and overrides those that the function has.
void addFeatures(llvm::Function &function, llvm::StringRef features);

/// Makes a unit's copies of functions, for newer x86-64 CPUs and for long loops.
class Cloner {
public:
  Cloner(bool pretendOldCpu, PassRunner &runner) : pretendOldCpu(pretendOldCpu), runner(runner) {}

  /// Returns the function to go on tuning: a copy; or `function` itself, if a copy would serve
  /// every call or could break one. The level may be null.
  llvm::Function &copyToTune(llvm::Function &function, const CpuLevel *level);

  /// Lets clones of one level call each other without asking about the CPU again.
  void connectClones();

private:
  struct Clone {
    llvm::Function *original, *copy;
    const CpuLevel *level;
  };

  bool pretendOldCpu;
  PassRunner &runner;
  std::vector<Clone> clones;
};

} // namespace ct
