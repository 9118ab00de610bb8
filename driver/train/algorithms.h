#pragma once

#include "driver/search/strategy.h"
#include "driver/train/space.h"
#include "model/genetic.h"

namespace ct {

/// `count` independent samples.
std::unique_ptr<Strategy> makeSampling(std::unique_ptr<Space> space, size_t count);

/// A candidate's fitness is its speedup, or 0 if it was refused.
std::unique_ptr<Strategy> makeGenetic(std::unique_ptr<Space> space,
                                      const GeneticParameters &parameters, uint64_t seed);

} // namespace ct
