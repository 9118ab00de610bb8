#include "driver/measure/confirm.h"

#include <cmath>

namespace ct {

int pairsToConfirm(double gain, double noise) {
  // 2.9 standard errors to pass and 2 more for power, on 70% of the gain.
  const double pairs = std::pow(4.9 * noise / (0.7 * std::max(gain, 0.01)), 2);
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
