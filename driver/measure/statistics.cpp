#include "driver/measure/statistics.h"

#include <boost/math/distributions/students_t.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace ct {
namespace {

size_t trimmedFromEachEnd(size_t count) {
  return count / 5;
}

std::vector<double> sorted(std::span<const double> samples) {
  std::vector<double> copy(samples.begin(), samples.end());
  std::ranges::sort(copy);
  return copy;
}

} // namespace

double trimmedMean(std::span<const double> samples) {
  const std::vector<double> values = sorted(samples);
  const size_t cut = trimmedFromEachEnd(values.size());
  return std::accumulate(values.begin() + cut, values.end() - cut, 0.0) / (values.size() - 2 * cut);
}

Estimate estimateSpeedup(std::span<const double> samples) {
  std::vector<double> winsorised = sorted(samples);
  const size_t count = samples.size(), cut = trimmedFromEachEnd(count);
  const double kept = count - 2.0 * cut;
  const double least = winsorised[cut], most = winsorised[count - 1 - cut];
  for (double &value : winsorised)
    value = std::clamp(value, least, most);
  const double centre = std::accumulate(winsorised.begin(), winsorised.end(), 0.0) / count;
  double squares = 0;
  for (const double value : winsorised)
    squares += (value - centre) * (value - centre);
  // A coarse clock can give equal samples, which prove less than no spread at all would.
  constexpr double leastError = 1e-3;
  const double error = std::max(std::sqrt(squares / (kept * (kept - 1))), leastError);

  const boost::math::students_t distribution(kept - 1);
  const double mean = trimmedMean(samples), margin = quantile(distribution, 0.975) * error;
  return {std::exp(mean), std::exp(mean - margin), std::exp(mean + margin),
          cdf(complement(distribution, mean / error)), static_cast<int>(count)};
}

} // namespace ct
