#pragma once

#include "driver/search/strategy.h"
#include "kb/consult.h"

#include <memory>
#include <set>

namespace ct {

/// All that a strategy may start from.
struct SearchInputs {
  const HotCode &code;
  std::vector<Candidate> earlier; ///< The old winner, then the best of an interrupted search.
  std::set<Candidate>
      hopeless; ///< Candidates that lost or failed in an earlier search of this code.
  Advice advice;
  uint64_t seed = 0;
  size_t evaluations = SIZE_MAX;
  static constexpr double usualThreshold = 0.05;
  double threshold = usualThreshold; ///< Of the predictor's search.
};

std::vector<std::string> strategyNames();
/// The name must be one of those.
std::unique_ptr<Strategy> makeStrategy(llvm::StringRef name, const SearchInputs &inputs);

/// Each of these candidates once, in order.
std::unique_ptr<Strategy> makeListed(std::vector<Candidate> candidates);

std::unique_ptr<Strategy> makeAuto(const SearchInputs &inputs);
std::unique_ptr<Strategy> makePredictor(const SearchInputs &inputs);

/// How many of its evaluations the predictor's search spends on random candidates.
size_t predictorSamples(size_t evaluations);
/// Its order for the rest. `code` starts with those that have `speedups`, the baseline first;
/// positions count from the first that has none.
std::vector<size_t> predictedOrder(const std::vector<CodeFeatures> &code,
                                   const std::vector<double> &speedups, double threshold,
                                   uint64_t seed);

} // namespace ct
