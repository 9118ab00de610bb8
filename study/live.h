#pragma once

#include "driver/search/contest.h"
#include "driver/tune/session.h"

#include <random>

namespace ct {

/// A program that was built with clang-tune, ready for a study that compiles and runs it.
struct Live {
  static llvm::Expected<std::unique_ptr<Live>> open(const TuneOptions &options);
  explicit Live(double budgetSeconds);

  Contest newContest() const;
  /// On fresh pairs, once for each distinct build. 1 unless `tune` would accept it.
  llvm::Expected<double> confirmedSpeedup(const Plan &plan);

  double start = monotonicSeconds(), deadline;
  Progress progress;
  std::unique_ptr<Session> session;
  std::mt19937_64 random;
  std::map<BuildId, double> confirmed = {{baselineBuild, 1}};
};

} // namespace ct
