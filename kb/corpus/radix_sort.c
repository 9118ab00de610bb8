// Sorts 64-bit keys one digit at a time, lowest first: counting, prefix sums and scattered stores,
// with variable shifts and no branch that depends on the data.
#include "corpus.h"

enum { Keys = 40000, DigitBits = 8, Buckets = 1 << DigitBits, Rounds = 38 };

static uint64_t keys[Keys], spare[Keys];

static void distribute(uint64_t *to, const uint64_t *from, int shift) {
  uint32_t place[Buckets] = {0};
  for (int i = 0; i < Keys; i++)
    place[(from[i] >> shift) % Buckets]++;
  uint32_t total = 0;
  for (int bucket = 0; bucket < Buckets; bucket++) {
    const uint32_t count = place[bucket];
    place[bucket] = total;
    total += count;
  }
  for (int i = 0; i < Keys; i++)
    to[place[(from[i] >> shift) % Buckets]++] = from[i];
}

KERNEL void sort(void) {
  for (int shift = 0; shift < 64; shift += 2 * DigitBits) {
    distribute(spare, keys, shift);
    distribute(keys, spare, shift + DigitBits);
  }
}

/// Does not depend on the order.
static uint64_t fingerprint(void) {
  uint64_t total = 0;
  for (int i = 0; i < Keys; i++)
    total += keys[i] ^ keys[i] >> 29;
  return total;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int i = 0; i < Keys; i++)
    keys[i] = randomBits();
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int i = 0; i < Keys; i++)
      keys[i] = keys[i] * 0x9e3779b97f4a7c15U + i;
    const uint64_t before = fingerprint();
    sort();
    for (int i = 1; i < Keys; i++)
      correct &= keys[i - 1] <= keys[i];
    correct &= fingerprint() == before;
    mix(keys[Keys / 2]);
  }
  return finish(correct);
}
