#pragma once

#include "driver/search/contest.h"
#include "driver/tune/store.h"

namespace ct {

/// After a small edit, the old winner needs confirming but no search. The edit counts as small if
/// most of the cost is still in functions that the winner was made for, and the winner gains what
/// it did. Then it is made the leader.
llvm::Expected<bool> oldWinnerStillFits(Contest &contest, const Store &store, double deadline);

/// Whether it gave wrong results on this workload, or is surely slower on it.
llvm::Expected<bool> oldWinnerHarms(Contest &contest, const Store &store, const Schedule &schedule);

} // namespace ct
