#pragma once

#include "driver/measure/confirm.h"
#include "driver/search/schedule.h"

namespace ct {

struct ConfirmedPlan {
  Plan plan;
  Estimate estimate;
  std::vector<Estimate> byWorkload; ///< If there are several.
};

struct Verdict {
  /// The plan that went through confirmation, if any did, and whether it passed.
  std::optional<ConfirmedPlan> finalist;
  bool accepted = false;
  /// For a merged winner: its recipes without the merging, if they were confirmed too.
  std::optional<ConfirmedPlan> fallback;
  /// Hot unit -> the program's speedup with that unit's recipe alone, where there was time.
  std::map<size_t, Estimate> alone;
  /// `ENTRY=VALUE` or `merge` -> the winner's speedup over itself without that, likewise.
  std::map<std::string, Estimate> worth;
};

/// Verifies the leader and confirms it on fresh pairs. A leader that turns out wrong gives way to
/// the next best. One that is merely not confirmed has no successor, since every further try
/// would raise the chance of accepting code that is no faster. Builds that are run to weigh the
/// winner's parts count towards `evaluations`.
llvm::Expected<Verdict> judge(Contest &contest, const Schedule &schedule, uint64_t seed,
                              size_t evaluations);

/// Confirms a leader now and then during a long search, so that an interrupt need not lose it.
/// That takes at most 4% of the time, and has no part in the final verdict.
class Checkpoint {
public:
  Checkpoint(Contest &contest, const Schedule &schedule)
      : contest(contest), schedule(schedule), takenAt(contest.arena.now()) {}

  /// Returns whether the verdict is new.
  llvm::Expected<bool> takeIfDue();
  Verdict verdict;

private:
  Contest &contest;
  const Schedule &schedule;
  double takenAt, gainThen = 0;
};

} // namespace ct
