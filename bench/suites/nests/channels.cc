#include "common.h"

void smooth(std::vector<float> &frames, size_t channels, const std::vector<float> &rates) {
  for (size_t channel = 0; channel < channels; ++channel) {
    float level = 0;
    for (size_t at = channel; at < frames.size(); at += channels)
      frames[at] = level += rates[channel] * (frames[at] - level);
  }
}

void run(int more) {
  const size_t channels = 50 + more;
  auto frames = randomVector<float>(2000 * channels);
  const auto rates = randomVector<float>(channels);
  for (int pass = 0; pass < 200; ++pass)
    smooth(frames, channels, rates);
  keep(frames);
}
