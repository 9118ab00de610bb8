#pragma once

#include "driver/search/candidate_set.h"
#include "driver/search/strategies/moves.h"

namespace ct {

/// The changes that were tried, each on the candidate that led at the time. Two that gained on
/// their own mostly gain together, and several that are each too small to win a race can win it as
/// one.
class Steps {
public:
  void add(Candidate from, Candidate to) { steps.push_back({std::move(from), std::move(to)}); }

  /// The candidate with some of the changes that seem to gain and that it lacks; nothing if there
  /// are none. A change counts for less each time that it is used.
  std::optional<Candidate> pileOnto(Candidate candidate, const CandidateSet &tried, Moves &moves);

private:
  struct Step {
    Candidate from, to;
    int uses = 0;
  };
  std::vector<Step> steps;
};

/// The candidate with the change that leads from `from` to `to`.
Candidate withChange(Candidate candidate, const Candidate &from, const Candidate &to);

} // namespace ct
