#pragma once

#include "driver/evaluate/prepare.h"
#include "driver/search/candidate_set.h"

#include <random>

namespace ct {

/// A program that was built with clang-tune, ready for a study that compiles and runs it.
struct Live {
  static llvm::Expected<std::unique_ptr<Live>> open(const Target &target, Seconds time);
  explicit Live(Seconds time) : budget(time), progress(time) {}

  CandidateSet newCandidateSet() const;
  /// On fresh pairs, once for each distinct build. 1 unless `tune` would accept it.
  llvm::Expected<double> confirmedSpeedup(const Candidate &candidate);

  Budget budget;
  Progress progress;
  std::unique_ptr<LocalEvaluator> evaluator;
  std::mt19937_64 random;
  std::map<BuildId, double> confirmed = {{baselineBuild, 1}};
};

} // namespace ct
