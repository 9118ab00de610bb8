#pragma once

#include "passes/recipe/cpu_levels.h"

#include <vector>

namespace llvm {
class Function;
}

namespace ct {

/// `features` is like `+avx,-bmi`, and overrides those that the function has.
void addFeatures(llvm::Function &function, llvm::StringRef features);

/// Makes a unit's copies of functions for newer x86-64 CPUs.
class Cloner {
public:
  explicit Cloner(bool pretendOldCpu) : pretendOldCpu(pretendOldCpu) {}

  /// Returns the function to go on tuning: the clone; or `function` itself, if it already has the
  /// level or if a clone could give other bits or break a call.
  llvm::Function &widen(llvm::Function &function, const CpuLevel &level);

  /// Lets clones of one level call each other without asking about the CPU again.
  void connectClones();

private:
  struct Clone {
    llvm::Function *original, *copy;
    const CpuLevel *level;
  };

  bool pretendOldCpu;
  std::vector<Clone> clones;
};

} // namespace ct
