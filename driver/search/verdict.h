#pragma once

#include "driver/measure/confirm.h"
#include "driver/search/schedule.h"

namespace ct {

struct ConfirmedPlan {
  Plan plan;
  Estimate estimate;
};

struct Verdict {
  /// The plan that went through confirmation, if any did, and whether it passed.
  std::optional<ConfirmedPlan> finalist;
  bool accepted = false;
  /// For a merged winner: its recipes without the merging, if they were confirmed too.
  std::optional<ConfirmedPlan> fallback;
  /// Hot unit -> the program's speedup with that unit's recipe alone, where there was time.
  std::map<size_t, Estimate> alone;
};

/// Verifies the leader and confirms it on fresh pairs. A leader that turns out wrong gives way to
/// the next best. One that is merely not confirmed has no successor, since every further try
/// would raise the chance of accepting code that is no faster.
llvm::Expected<Verdict> judge(Contest &contest, const Schedule &schedule, uint64_t seed);

} // namespace ct
