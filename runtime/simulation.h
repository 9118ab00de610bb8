#pragma once

#include <cstdint>

namespace ct::runtime {

/// Where the simulation adds its `SimulatedCount` counts. At first, to an array of its own.
extern uint64_t *simulatedCounts;

} // namespace ct::runtime
