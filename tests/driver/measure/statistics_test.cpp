#include "driver/measure/confirm.h"

#include <doctest/doctest.h>

#include <cmath>

using namespace ct;
using doctest::Approx;

TEST_CASE("the trimmed mean drops a fifth from each end") {
  CHECK(trimmedMean(std::vector{100.0, 1.0, 2.0, 3.0, -50.0}) == Approx(2));
  CHECK(trimmedMean(std::vector{1.0, 2.0, 6.0}) == Approx(3));
}

TEST_CASE("with nothing to trim, the estimate is Student's") {
  // Mean 0.2, standard error 0.1 / sqrt(3), and t(0.975, 2) = 4.3027.
  const Estimate estimate = estimateSpeedup(std::vector{0.1, 0.2, 0.3});
  CHECK(std::log(estimate.speedup) == Approx(0.2));
  CHECK(std::log(estimate.high) == Approx(0.2 + 4.3027 * 0.057735).epsilon(1e-4));
  CHECK(estimate.pValue == Approx(0.03709).epsilon(1e-3));
  CHECK(estimate.pairs == 3);
}

TEST_CASE("a stalled run does not widen the interval") {
  const Estimate calm = estimateSpeedup(std::vector{0.09, 0.1, 0.11, 0.12, 0.13});
  const Estimate stalled = estimateSpeedup(std::vector{-2.0, 0.1, 0.11, 0.12, 0.13});
  CHECK(stalled.low == Approx(calm.low));
}

TEST_CASE("the interval covers the truth 95 times in 100") {
  std::mt19937_64 random(7);
  std::student_t_distribution<double> noise(3);
  int covered = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::vector<double> samples(20);
    for (double &sample : samples)
      sample = std::log(1.1) + 0.03 * noise(random);
    const Estimate estimate = estimateSpeedup(samples);
    covered += estimate.low <= 1.1 && 1.1 <= estimate.high;
  }
  CHECK(covered / 4000.0 == Approx(0.95).epsilon(0.01));
}

TEST_CASE("a sure but tiny gain is not accepted") {
  CHECK_FALSE(Confirmation{estimateSpeedup(std::vector(50, 0.005))}.accepted());
  CHECK(Confirmation{estimateSpeedup(std::vector(50, 0.02))}.accepted());
}

TEST_CASE("a larger gain needs fewer pairs") {
  CHECK(pairsToConfirm(0.5, 0.05) == 12);
  CHECK(pairsToConfirm(0.1, 0.05) == 69);
  CHECK(pairsToConfirm(0, 0.05) == 200);
}
