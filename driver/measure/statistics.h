#pragma once

#include <span>

namespace ct {

/// Samples are the logarithms of the speedups of single pairs of runs. They have heavy tails, so
/// a fifth is trimmed from each end.
double trimmedMean(std::span<const double> samples);

struct Estimate {
  double speedup = 1;
  double low = 0, high = 0; ///< The 95% interval.
  /// The chance of a result at least this good from code that is no faster.
  double pValue = 1;
  int pairs = 0;
};

/// The trimmed t-test of Tukey and McLaughlin. It needs two samples.
Estimate estimateSpeedup(std::span<const double> samples);

} // namespace ct
