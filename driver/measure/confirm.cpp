#include "driver/measure/confirm.h"

#include <cmath>

namespace ct {

int pairsToConfirm(double gain, double noise) {
  // The luck of several leaders adds up, so only a large gain is taken at half its face value.
  const double assumed = gain > 0.4 ? gain / 2 : std::clamp(gain / 2, 0.01, 0.03);
  // 2.9 standard errors to pass, and 2.1 more for power.
  const double pairs = std::pow(5 * noise / assumed, 2);
  return static_cast<int>(std::clamp(pairs, 12.0, 200.0));
}

llvm::Expected<Confirmation> confirm(Track &track, BuildId build, int pairs, double deadline,
                                     double secondsLimit, std::mt19937_64 &random) {
  std::vector<double> samples;
  const double start = track.now();
  for (int done = 0; done < pairs; ++done) {
    if (done >= minConfirmationPairs && track.now() + (track.now() - start) / done > deadline)
      break;
    const bool baselineFirst = random() & 1;
    double sample = 0;
    for (const bool isBaseline : {baselineFirst, !baselineFirst}) {
      CT_TRY(measurement, track.run(isBaseline ? baselineBuild : build, secondsLimit));
      if (measurement.refusal)
        return Confirmation{.refusal = measurement.refusal};
      sample += (isBaseline ? 1 : -1) * std::log(measurement.score);
    }
    samples.push_back(sample);
  }
  return Confirmation{estimateSpeedup(samples)};
}

} // namespace ct
