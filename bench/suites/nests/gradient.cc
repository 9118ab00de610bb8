#include "common.h"

void descend(const Image<double> &samples, const std::vector<double> &errors,
             std::vector<double> &weights) {
  for (int feature = 0; feature < samples.width; ++feature) {
    double slope = 0;
    for (int sample = 0; sample < samples.height; ++sample)
      slope += errors[sample] * samples.at(feature, sample);
    weights[feature] -= 0.01 * slope / samples.height;
  }
}

void run(int more) {
  const auto samples = randomImage<double>(120 + more, 900);
  auto weights = randomVector<double>(samples.width);
  for (int step = 0; step < 500; ++step)
    descend(samples, randomVector<double>(samples.height), weights);
  keep(weights);
}
