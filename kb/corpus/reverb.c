// Room reverberation: a sparse FIR filter for the first echoes, then damped feedback combs (IIR).
#include "corpus.h"

enum { Samples = 24000, Echoes = 24, Combs = 4, LongestDelay = 1024, Rounds = 60 };

typedef struct {
  float line[LongestDelay], smoothed;
  int length, at;
} Comb;

static int echoDelay[Echoes], combDelay[Combs];
static float echoGain[Echoes];
static float dry[Samples], wet[Samples], firstWet[Samples];

KERNEL void reflect(float *out, const float *in) {
  for (int t = 0; t < Samples; t++) {
    float sum = in[t];
    for (int echo = 0; echo < Echoes; echo++)
      if (t >= echoDelay[echo])
        sum += echoGain[echo] * in[t - echoDelay[echo]];
    out[t] = sum;
  }
}

static float circulate(Comb *comb, float sample) {
  const float delayed = comb->line[comb->at];
  comb->smoothed += 0.6F * (delayed - comb->smoothed);
  comb->line[comb->at] = sample + 0.8F * comb->smoothed;
  if (++comb->at == comb->length)
    comb->at = 0;
  return delayed;
}

KERNEL void ring(float *signal) {
  Comb combs[Combs];
  for (int i = 0; i < Combs; i++)
    combs[i] = (Comb){.length = combDelay[i]};
  for (int t = 0; t < Samples; t++) {
    float tail = 0;
    for (int i = 0; i < Combs; i++)
      tail += circulate(&combs[i], signal[t]);
    signal[t] += tail / Combs;
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int echo = 0; echo < Echoes; echo++) {
    echoDelay[echo] = 1 + randomBelow(LongestDelay);
    echoGain[echo] = (float)(randomSigned() / 4);
  }
  for (int i = 0; i < Combs; i++)
    combDelay[i] = LongestDelay - randomBelow(LongestDelay / 2);
  for (int t = 0; t < Samples; t++)
    dry[t] = (float)randomSigned();

  // The filters are linear, so negating the input negates the output.
  reflect(firstWet, dry);
  ring(firstWet);
  bool correct = true;
  for (int round = 1; round < Rounds; round++) {
    for (int t = 0; t < Samples; t++)
      dry[t] = -dry[t];
    reflect(wet, dry);
    ring(wet);
    for (int t = 0; t < Samples; t += 16)
      correct &= wet[t] == (round % 2 ? -firstWet[t] : firstWet[t]);
  }
  mixBytes(wet, sizeof wet);
  return finish(correct);
}
