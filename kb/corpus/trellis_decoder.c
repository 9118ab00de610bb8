// Corrects errors in a convolutional code with the Viterbi algorithm: add-compare-select steps on
// 16-bit costs whose outcomes are unpredictable, then a serial walk back through the decisions.
#include "corpus.h"

enum { Memory = 6, States = 1 << Memory, Bits = 1000, Steps = Bits + Memory, Rounds = 81 };
enum { FirstTaps = 0171, SecondTaps = 0133, Strong = 15, ErrorGap = 50 };

static uint8_t message[Steps], decoded[Steps], received[Steps][2], cameFromHigh[Steps][States];
static uint8_t firstLevel[2 * States], secondLevel[2 * States];

static void transmit(void) {
  for (int step = 0, window = 0; step < Steps; step++) {
    message[step] = step < Bits ? randomBelow(2) : 0;
    window = (2 * window + message[step]) % (2 * States);
    // Noise under a quarter of the signal and isolated flips, which the code always survives.
    received[step][0] = firstLevel[window] ^ randomBelow(3);
    received[step][1] = secondLevel[window] ^ randomBelow(3);
    if (step % ErrorGap == 0)
      received[step][randomBelow(2)] ^= Strong;
  }
}

static int mismatch(int step, int window) {
  return abs(received[step][0] - firstLevel[window]) + abs(received[step][1] - secondLevel[window]);
}

/// Returns the cost of the best path.
KERNEL int decode(void) {
  uint16_t cost[States], next[States];
  for (int state = 0; state < States; state++)
    cost[state] = state == 0 ? 0 : 1000;
  for (int step = 0; step < Steps; step++) {
    for (int state = 0; state < States; state++) {
      const int low = cost[state / 2] + mismatch(step, state);
      const int high = cost[(state + States) / 2] + mismatch(step, state + States);
      cameFromHigh[step][state] = high < low;
      next[state] = high < low ? high : low;
    }
    memcpy(cost, next, sizeof cost);
  }
  for (int step = Steps - 1, state = 0; step >= 0; step--) {
    decoded[step] = state % 2;
    state = (state + States * cameFromHigh[step][state]) / 2;
  }
  return cost[0];
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int window = 0; window < 2 * States; window++) {
    firstLevel[window] = Strong * __builtin_parity(window & FirstTaps);
    secondLevel[window] = Strong * __builtin_parity(window & SecondTaps);
  }
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    transmit();
    mix(decode());
    correct &= memcmp(message, decoded, Steps) == 0;
  }
  return finish(correct);
}
