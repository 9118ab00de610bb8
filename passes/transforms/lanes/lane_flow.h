#pragma once

#include "passes/transforms/lanes/lane_memory.h"

namespace ct {

/// The lanes that took each edge to a phi of the serial work.
using TakenEdges =
    llvm::DenseMap<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>, Slot>;

/// Writes one iteration for all lanes, from after the header's phis to before the latch's branch.
/// Branches on which all lanes agree stay branches. Where lanes part, each block runs in turn for
/// those that reached it, until they meet again.
TakenEdges writeIteration(LaneBuilder &code, LaneMemory &memory, const LaneLoop &lanes);

} // namespace ct
