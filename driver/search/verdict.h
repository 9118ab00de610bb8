#pragma once

#include "driver/measure/confirm.h"
#include "driver/search/schedule.h"

namespace ct {

struct ConfirmedCandidate {
  Candidate candidate;
  Estimate estimate;
  std::string cpu;
  std::vector<Estimate> byWorkload; ///< If there are several.
};

struct Verdict {
  /// The candidate that went through confirmation, if any did, and whether it passed.
  std::optional<ConfirmedCandidate> finalist;
  bool accepted = false;
  /// For a merged winner: its recipes without the merging, if they were confirmed too.
  std::optional<ConfirmedCandidate> fallback;
  /// Hot unit -> the program's speedup with that unit's recipe alone, where there was time.
  std::map<HotUnitId, Estimate> alone;
  /// `ENTRY=VALUE` or `merge` -> the winner's speedup over itself without that, likewise.
  std::map<std::string, Estimate> worth;
};

/// Verifies the leader and confirms it on fresh pairs. A leader that turns out wrong gives way to
/// the next best. One that is merely not confirmed has no successor, since every further try
/// would raise the chance of accepting code that is no faster. Builds that are run to weigh the
/// winner's parts count towards `evaluations`.
llvm::Expected<Verdict> judge(CandidateSet &tried, const Schedule &schedule, uint64_t seed,
                              size_t evaluations);

/// Confirms a leader now and then during a long search, so that an interrupt need not lose it.
/// The first may take 8% of the time and the others 4%. They have no part in the final verdict.
class Checkpoint {
public:
  Checkpoint(CandidateSet &tried, const Schedule &schedule)
      : tried(tried), schedule(schedule),
        takenAt(tried.evaluator.now() - 2 * (schedule.end() - tried.evaluator.now())) {}

  /// Returns whether the verdict is new.
  llvm::Expected<bool> takeIfDue();
  Verdict verdict;

private:
  CandidateSet &tried;
  const Schedule &schedule;
  Instant takenAt;
  double gainThen = 0;
};

} // namespace ct
