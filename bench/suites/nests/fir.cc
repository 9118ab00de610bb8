#include "common.h"

void filter(const std::vector<float> &samples, const std::vector<float> &taps,
            std::vector<float> &out) {
  for (size_t n = taps.size() - 1; n < samples.size(); ++n) {
    float sum = 0;
    for (size_t k = 0; k < taps.size(); ++k)
      sum += taps[k] * samples[n - k];
    out[n] = sum;
  }
}

void run(int more) {
  const auto samples = randomVector<float>(400000 + more), taps = randomVector<float>(190 + more);
  std::vector<float> out(samples.size());
  filter(samples, taps, out);
  keep(out);
}
