#pragma once

#include "driver/search/schedule.h"
#include "driver/search/strategy.h"

namespace ct {

/// Builds and races the strategy's candidates in rounds, until the schedule ends the search, the
/// strategy runs out or `evaluations` distinct builds have run. The race's leader is the winner.
llvm::Error search(CandidateSet &tried, Strategy &strategy, const Schedule &schedule,
                   size_t evaluations, llvm::function_ref<llvm::Error()> afterRound);

} // namespace ct
