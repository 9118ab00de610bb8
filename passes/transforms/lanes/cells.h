#pragma once

#include "passes/transforms/lanes/lane_loop.h"

namespace ct {

/// Fills in the cells, what may touch them, and the guards.
llvm::Error findCells(LaneLoop &lanes, const Divergence &divergence, PassRunner &runner);

/// Of a load or store.
int64_t bytesOf(const llvm::Instruction &access);

} // namespace ct
