#pragma once

#include "driver/measure/budget.h"
#include "driver/search/candidate_set.h"

namespace ct {

/// Shares the budget among the stages. The later stages' needs depend on the leader, so the end of
/// the search moves as the leader does: a large gain needs few pairs to confirm.
class Schedule {
public:
  Schedule(const CandidateSet &tried, const Budget &budget, Deadline deadline)
      : tried(tried), budget(budget), deadline(deadline) {}

  /// The first candidate may use all but the time for the shortest confirmation.
  Deadline endOfFirstCandidate() const;
  /// One of them may gain tenfold, which is worth more than reducing and weighing a small gain.
  Deadline endOfLikelyCandidates() const;
  Deadline endOfSearch() const;
  Deadline endOfReduction() const;
  Deadline end() const;

  /// To rebuild, check and confirm the leader.
  Seconds verificationSeconds(bool isQuick = false) const;
  int confirmationPairs(BuildId build) const;
  /// Those that follow with the machine to themselves, if the first shared a core.
  /// A quick confirmation is as sure, but gives a rougher figure.
  int pairsAlone(BuildId build, bool isQuick = false) const;
  /// Clones and provisional builds need the second build. Otherwise it only tests that the compiler
  /// repeats itself.
  bool affordsRebuild(const Candidate &candidate) const;
  /// Whether a merged candidate may also be built without the merging, which compiles whole units.
  bool affordsUnmerged(Candidate candidate) const;
  /// Whether each new leader can go through the user's check, so that a fault is found early.
  bool affordsEarlyChecks() const;
  /// Whether runs are short enough to spend some on checking the leader's gain.
  bool affordsAudits() const;
  /// The limit for a run that is expected to finish.
  Seconds runLimit() const;

private:
  Seconds pairSeconds(BuildId build) const;
  /// What one more costs, where each core runs one.
  Seconds sharpPairSeconds(BuildId build) const;

  const CandidateSet &tried;
  Budget budget;
  Deadline deadline;
};

} // namespace ct
