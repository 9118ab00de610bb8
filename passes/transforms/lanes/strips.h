#pragma once

#include "passes/transforms/lanes/lane_loop.h"

namespace ct {

struct StripWidths {
  unsigned wide = 0,
           narrow = 0; ///< Powers of two, up to 64. With `wide` 0 there are no wide strips.
  bool awayFromBorders = false; ///< For the wide ones. See Divergence.
  bool packs = false;
};

/// Runs the loop in wide strips. What one of those cannot do goes to narrow strips, and what they
/// cannot do to the original loop. The new code needs SROA.
void runInStrips(const LaneLoop &lanes, const StripWidths &widths);

} // namespace ct
