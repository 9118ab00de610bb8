#pragma once

#include "driver/search/arena.h"

namespace ct {

/// Runs in a race follow each other closely, and each finds the huge pages that the last one freed.
/// A run by itself may have to wait for them: a virtual machine hands free ones back to its host
/// after 2 s, and getting them again can cost more than they save. So the plan is held against
/// itself without huge pages, in runs that follow a pause. False too if that cannot be done in
/// time.
llvm::Expected<bool> hugePagesPayAfterPause(Arena &arena, const Plan &plan, double deadline);

} // namespace ct
