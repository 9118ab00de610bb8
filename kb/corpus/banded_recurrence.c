// Runs many series through one autoregression whose coefficients change with time. Each series is
// a serial recurrence over a band of earlier values; the series are independent of each other.
#include "corpus.h"

enum { Steps = 400, Series = 120, Lags = 24, Rounds = 28 };

static double coefficient[Steps][Lags];
static double shock[Steps][Series];
static double level[Steps][Series];

KERNEL void simulate(void) {
  for (int s = 0; s < Series; s++)
    for (int t = 0; t < Steps; t++) {
      level[t][s] = shock[t][s];
      for (int lag = 0; lag < (t < Lags ? t : Lags); lag++)
        level[t][s] += coefficient[t][lag] * level[t - 1 - lag][s];
    }
}

static bool shocksCanBeRecovered(int s) {
  bool correct = true;
  for (int t = 0; t < Steps; t++) {
    double predicted = 0;
    for (int earlier = t > Lags ? t - Lags : 0; earlier < t; earlier++)
      predicted += coefficient[t][t - 1 - earlier] * level[earlier][s];
    correct &= within(level[t][s] - predicted, shock[t][s], 1e-9);
  }
  return correct;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int t = 0; t < Steps; t++)
    for (int s = 0; s < Series; s++)
      shock[t][s] = randomSigned();

  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    // Magnitudes that add up to less than 1 keep the series bounded.
    for (int t = 0; t < Steps; t++)
      for (int lag = 0; lag < Lags; lag++)
        coefficient[t][lag] = randomSigned() / Lags;
    simulate();
    correct &= shocksCanBeRecovered(randomBelow(Series));
    mixBytes(level[Steps - 1], sizeof level[0]);
  }
  mixBytes(level, sizeof level);
  return finish(correct);
}
