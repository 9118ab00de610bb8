#pragma once

// Polly finds loop orders that can be tiled, but leaves each tile's loops as they fall, so the
// innermost often strides through memory or carries a sum. Blocking rebuilds each innermost nest:
//
//   for (tiles of i, k, j)                    to stay in the cache
//     for (i += 4) for (k += 4)
//       for (j)                               contiguous and free of dependences: vectorised
//         16 copies of C[i][j] += A[i][k] * B[k][j]       to reuse values in registers
//
// At each level, statements that need not share the loops below get loops of their own. Every
// dependence is kept, so each element sees the same operations in the same order.

#include <array>

namespace polly {
class Dependences;
class Scop;
} // namespace polly

namespace ct {

/// A zero leaves the decision to the cost model.
struct Blocking {
  bool tiles = true;
  /// For the outermost loop, those between, and the innermost, after reordering.
  std::array<int, 3> tileSizes = {};
  /// How many iterations of the two loops around the innermost are jammed into it, outer first.
  std::array<int, 2> jams = {};
  /// The loop to put innermost, counted from the inside of the nest as Polly ordered it, from 1.
  int innermost = 0;
};

void blockNests(polly::Scop &scop, const polly::Dependences &dependences, const Blocking &blocking);

} // namespace ct
