#include "common.h"

struct Tone {
  float coefficient, power;
};

void measure(const std::vector<float> &samples, std::vector<Tone> &tones) {
  for (Tone &tone : tones) {
    float last = 0, before = 0;
    for (const float sample : samples) {
      const float next = sample + tone.coefficient * last - before;
      before = last;
      last = next;
    }
    tone.power = last * last + before * before - tone.coefficient * last * before;
  }
}

void run(int more) {
  std::vector<Tone> tones(500 + more);
  for (Tone &tone : tones)
    tone.coefficient = 1.9 * uniform();
  measure(randomVector<float>(50000 + more), tones);
  keep(tones | std::views::transform(&Tone::power));
}
