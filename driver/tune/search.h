#pragma once

#include "driver/tune/schedule.h"
#include "driver/tune/strategy.h"

namespace ct {

/// Builds and races the strategy's plans in rounds, until the schedule ends the search, the
/// strategy runs out or `evaluations` distinct builds have run. The race's leader is the winner.
llvm::Error search(Contest &contest, Strategy &strategy, const Schedule &schedule,
                   size_t evaluations, llvm::function_ref<llvm::Error()> afterRound);

} // namespace ct
