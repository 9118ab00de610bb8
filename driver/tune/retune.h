#pragma once

#include "driver/results/cache_updater.h"
#include "driver/search/candidate_set.h"

namespace ct {

/// After a small edit, the old winner needs confirming but no search. The edit counts as small if
/// most of the cost is still in functions that the winner was made for, and the winner gains what
/// it did. Then it is made the leader.
llvm::Expected<bool> oldWinnerStillFits(CandidateSet &tried, const CacheUpdater &updater);

/// Whether it gave wrong results on this workload, or is surely slower on it.
llvm::Expected<bool> oldWinnerHarms(CandidateSet &tried, const CacheUpdater &updater,
                                    const Schedule &schedule);

} // namespace ct
