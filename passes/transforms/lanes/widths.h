#pragma once

#include "passes/transforms/lanes/strips.h"

namespace ct {

struct WidthWishes {
  unsigned registerBits = 128;
  unsigned vectors = 0;    ///< In flight in a wide strip. With 0 the code decides.
  unsigned usualTrips = 0; ///< 0 if the loop is long, or its length is not known.
  bool awayFromBorders = true, packs = true;
};

/// Fails if the loop is not estimated to gain.
llvm::Expected<StripWidths> widthsFor(const LaneLoop &lanes, const WidthWishes &wishes);

} // namespace ct
