#include "tests/helpers/simulated_evaluator.h"

#include <doctest/doctest.h>

using ct::test::NoisyMachine;

namespace {

/// The 95th percentile of the error of a ratio whose true value is 1.
double errorOf(const std::function<double(NoisyMachine &)> &ratio) {
  NoisyMachine machine(1);
  std::vector<double> errors(4000);
  for (double &error : errors) {
    machine.clock += 10;
    error = std::abs(ratio(machine) - 1);
  }
  std::ranges::sort(errors);
  return errors[errors.size() * 95 / 100];
}

double meansSecondsApart(int runs) {
  return errorOf([&](NoisyMachine &machine) {
    double sums[2] = {};
    for (double &sum : sums) {
      for (int run = 0; run < runs; ++run)
        sum += machine.run(0.07);
      machine.clock += 3;
    }
    return sums[0] / sums[1];
  });
}

double medianOfPairs(int pairs) {
  return errorOf([&](NoisyMachine &machine) {
    std::vector<double> ratios(pairs);
    for (double &ratio : ratios) {
      ratio = machine.run(0.07);
      ratio /= machine.run(0.07);
    }
    std::ranges::sort(ratios);
    return (ratios[(pairs - 1) / 2] + ratios[pairs / 2]) / 2;
  });
}

} // namespace

TEST_CASE("the simulated machine is at least as noisy as the one in docs/method.md") {
  const auto within = [](double error, double least, double most) {
    CHECK(error >= least);
    CHECK(error <= most);
  };
  within(meansSecondsApart(1), 0.27, 0.38);
  within(meansSecondsApart(5), 0.25, 0.33);
  within(medianOfPairs(5), 0.045, 0.06);
  within(medianOfPairs(15), 0.02, 0.03);
  within(medianOfPairs(30), 0.015, 0.02);
}
