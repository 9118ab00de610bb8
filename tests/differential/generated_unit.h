#pragma once

#include "tests/differential/generator.h"
#include "tests/passes/plugin/sample.h"

namespace ct::test {

/// A unit of generated kernels under seeded flags, with the harness that runs them.
class GeneratedUnit {
public:
  static constexpr int kernelCount = 12;
  explicit GeneratedUnit(Dice &dice);

  /// An edited version, whose builds take their recipes as tunings of the original.
  GeneratedUnit(const GeneratedUnit &original, Dice &dice);

  /// Builds the unit, and returns a hash of each kernel's machine code.
  std::vector<std::string> build(const Recipe &recipe, bool isMerged = false);
  /// Whether `tune` would let it go through the two halves of ThinLTO.
  bool canMerge() const { return preLinked.has_value(); }
  /// What these kernels of the last build compute.
  std::vector<std::string> run(const std::vector<int> &kernels) const;

  /// The choice at each site of its scope in one kernel.
  Recipe inKernel(int kernel, const std::string &choice) const;
  /// What it takes to repeat a failure.
  std::string describe() const;

private:
  std::string objectOf(const Recipe &recipe, bool isMerged) const;
  std::string carriedObjectOf(const Recipe &recipe, bool isMerged) const;
  bool isPinnable() const;

  const GeneratedUnit *original = nullptr;
  Numbers numbers = Numbers::Integers;
  Folder folder;
  std::string source;
  Arguments flags;
  std::optional<Sample> sample, preLinked;
  BoundRecipe code;
};

} // namespace ct::test
