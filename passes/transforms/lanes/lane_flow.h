#pragma once

#include "passes/transforms/lanes/lane_memory.h"

namespace ct {

/// Writes one iteration for all lanes, from after the header's phis to before the latch's branch.
/// Branches on which all lanes agree stay branches. Where lanes part, each block runs in turn for
/// those that reached it, until they meet again.
void writeIteration(LaneBuilder &code, LaneMemory &memory, const LaneLoop &lanes);

} // namespace ct
