// Polly works out its new loop bounds as unbounded integers, and computes them in 64 bits.
#pragma once

#include <isl/isl-noexceptions.h>

namespace polly {
class Scop;
}

namespace ct {

/// Makes the original loops run whenever a parameter is beyond 2^32, or an address beyond 2^47.
void limitParameters(polly::Scop &scop);

/// Whether no part of any bound, test or counter of the new loops can overflow within those limits.
bool fitsIn64Bits(const isl::ast_node &loops, const polly::Scop &scop);

} // namespace ct
