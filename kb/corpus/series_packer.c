// Packs a series of readings by the bits in which each differs from the one before, and unpacks
// it: leading and trailing zeros, and a bit stream with variable shifts.
#include "corpus.h"

enum { Readings = 30000, Rounds = 40 };

typedef struct {
  uint64_t *words;
  size_t position;
} Stream;

static uint32_t readings[Readings], unpacked[Readings];
static uint64_t packed[Readings];

/// Up to 32 bits, into a stream that starts as zeros.
static void put(Stream *out, uint64_t value, int bits) {
  const size_t word = out->position / 64, offset = out->position % 64;
  out->words[word] |= value << offset;
  if (offset + bits > 64)
    out->words[word + 1] = value >> (64 - offset);
  out->position += bits;
}

static uint32_t take(Stream *in, int bits) {
  const size_t word = in->position / 64, offset = in->position % 64;
  uint64_t value = in->words[word] >> offset;
  if (offset + bits > 64)
    value |= in->words[word + 1] << (64 - offset);
  in->position += bits;
  return value & ((UINT64_C(1) << bits) - 1);
}

KERNEL size_t pack(void) {
  Stream out = {packed, 0};
  uint32_t previous = 0;
  for (int i = 0; i < Readings; i++) {
    const uint32_t change = readings[i] ^ previous;
    previous = readings[i];
    put(&out, change != 0, 1);
    if (change == 0)
      continue;
    const int low = __builtin_ctz(change), width = 32 - __builtin_clz(change) - low;
    put(&out, low | (width - 1) << 5, 10);
    put(&out, change >> low, width);
  }
  return out.position;
}

KERNEL size_t unpack(void) {
  Stream in = {packed, 0};
  uint32_t value = 0;
  for (int i = 0; i < Readings; i++) {
    if (take(&in, 1)) {
      const uint32_t shape = take(&in, 10);
      value ^= take(&in, shape / 32 + 1) << shape % 32;
    }
    unpacked[i] = value;
  }
  return in.position;
}

int main(int argc, char **argv) {
  start(argc, argv);
  uint32_t level = 1 << 30;
  for (int i = 0; i < Readings; i++) {
    const int scale = randomBelow(14);
    level += scale < 2 ? 0 : (randomBelow(255) - 127) * (1 << scale);
    readings[i] = level;
  }
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    readings[randomBelow(Readings)] ^= round;
    const size_t bits = pack();
    correct &= unpack() == bits && memcmp(readings, unpacked, sizeof readings) == 0;
    mix(bits + packed[round]);
    memset(packed, 0, bits / 8 + 1);
  }
  return finish(correct);
}
