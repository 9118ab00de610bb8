#pragma once

namespace polly {
class Scop;
}

namespace ct {

/// Polly takes a bound such as `n - (seed * 6364136223846793005 >> 60)` as affine, and then
/// computes its new bounds in 64 bits, which overflow. This makes such a nest keep its original
/// loops. Returns whether it did.
bool keepIfBoundsMayOverflow(polly::Scop &scop);

} // namespace ct
