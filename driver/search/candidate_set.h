#pragma once

#include "driver/evaluate/evaluator.h"
#include "driver/search/race.h"

namespace ct {

/// The candidates that were tried, their builds, and the race between those.
class CandidateSet {
public:
  CandidateSet(Evaluator &evaluator, size_t units);

  /// Builds the candidates that are new.
  llvm::Error build(std::vector<Candidate> entrants, Deadline deadline);
  /// Also gives each new build its first pair, as far as the deadline allows.
  llvm::Error enter(const std::vector<Candidate> &entrants, Deadline deadline);

  /// For what the cache holds. A winner has to beat it as well as the baseline.
  llvm::Error enterIncumbent(const Candidate &candidate, Deadline deadline);

  bool hasTried(const Candidate &candidate) const { return outcomes.contains(candidate); }
  /// Nothing if the candidate did not build or was not tried.
  std::optional<BuildId> buildOf(const Candidate &candidate) const;
  std::optional<Refusal> refusalOf(const Candidate &candidate) const;
  /// The smallest candidate that gave this build.
  const Candidate &candidateOf(BuildId build) const { return candidates.at(build); }
  /// One for each build that was timed: the baseline's, then the others, fastest first.
  std::vector<Candidate> timedCandidates() const;
  const std::map<Candidate, Evaluator::Built> &results() const { return outcomes; }

  Evaluator &evaluator;
  Race race;
  bool hasSeveralWorkloads;
  std::optional<BuildId> incumbent;

private:
  std::map<Candidate, Evaluator::Built> outcomes;
  std::map<BuildId, Candidate> candidates;
};

} // namespace ct
