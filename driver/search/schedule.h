#pragma once

#include "driver/search/contest.h"

namespace ct {

/// Shares the budget among the stages. The later stages' needs depend on the leader, so the end of
/// the search moves as the leader does: a large gain needs few pairs to confirm.
class Schedule {
public:
  Schedule(const Contest &contest, double budgetSeconds, double deadline)
      : contest(contest), budget(budgetSeconds), deadline(deadline) {}

  double endOfSearch() const;
  double endOfReduction() const;
  double end() const;

  /// To rebuild, check and confirm the leader.
  double verificationSeconds() const;
  int confirmationPairs(BuildId build) const;
  /// Clones and provisional builds need the second build. Otherwise it only tests that the compiler
  /// repeats itself.
  bool affordsRebuild(const Plan &plan) const;
  /// Whether each new leader can go through the user's check, so that a fault is found early.
  bool affordsEarlyChecks() const;
  /// Whether runs are short enough to spend some on checking the leader's gain.
  bool affordsAudits() const;
  /// The limit for a run that is expected to finish.
  double runLimit() const;

private:
  double pairSeconds(BuildId build) const;

  const Contest &contest;
  double budget, deadline;
};

} // namespace ct
