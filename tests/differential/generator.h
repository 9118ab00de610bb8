// Seeded C kernels that are valid for every input of harness.c: integers wrap, subscripts stay in
// their arrays, and the parameters p and q, which take extreme values, are only compared.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <random>
#include <string>

namespace ct::test {

class Dice {
public:
  explicit Dice(uint64_t seed) : random(seed) {}

  size_t below(size_t limit) { return random() % limit; }
  bool chance(size_t percent) { return below(100) < percent; }
  template <typename T>
  T oneOf(const std::vector<T> &options) {
    return options[below(options.size())];
  }

private:
  std::mt19937_64 random;
};

enum class Numbers {
  Integers,
  Floats,
  /// Also constants that an optimiser can fold, and pragmas that let it reorder sums.
  RiskyFloats,
};

/// A unit with `count` kernels. The names of kernel 7's functions begin with `k7_`.
std::string generateKernels(Dice &dice, Numbers numbers, int count);
/// The same unit with some kernels as they were, some with a new statement or constant, and some
/// new.
std::string editKernels(const std::string &unit, Dice &dice, Numbers numbers, int count);

} // namespace ct::test
