// Converts UTF-16 to UTF-8 and back. The text comes in long runs of one script, so the branches on
// a character's length are predictable; counting characters is a byte loop that vectorises.
#include "corpus.h"

enum { Characters = 50000, Rounds = 100 };

static uint16_t original[2 * Characters], restored[2 * Characters];
static uint8_t bytes[4 * Characters];

static uint16_t *putUnits(uint16_t *out, uint32_t code) {
  if (code >= 0x10000) {
    *out++ = 0xd800 + ((code - 0x10000) >> 10);
    code = 0xdc00 + code % 0x400;
  }
  *out++ = code;
  return out;
}

KERNEL int narrow(uint8_t *out, const uint16_t *in, int units) {
  int size = 0;
  for (int i = 0; i < units; i++) {
    uint32_t code = in[i];
    if (code < 0x80) {
      out[size++] = code;
      continue;
    }
    if (code >> 10 == 0xd800 >> 10)
      code = 0x10000 + ((code - 0xd800) << 10) + (in[++i] - 0xdc00);
    int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out[size++] = (uint8_t)(0xff80 >> following | code >> 6 * following);
    while (following-- > 0)
      out[size++] = 0x80 | (code >> 6 * following & 0x3f);
  }
  return size;
}

/// Returns the number of units, or -1 at a missing continuation byte.
KERNEL int widen(uint16_t *out, const uint8_t *in, int size) {
  uint16_t *next = out;
  for (const uint8_t *end = in + size; in < end;) {
    uint32_t code = *in++;
    if (code >= 0x80) {
      int following = code < 0xe0 ? 1 : code < 0xf0 ? 2 : 3;
      for (code &= 0x3f >> following; following > 0; following--) {
        if (in == end || *in >> 6 != 2)
          return -1;
        code = code << 6 | (*in++ & 0x3f);
      }
    }
    next = putUnits(next, code);
  }
  return next - out;
}

KERNEL int countCharacters(const uint8_t *in, int size) {
  int count = 0;
  for (int i = 0; i < size; i++)
    count += in[i] >> 6 != 2;
  return count;
}

int main(int argc, char **argv) {
  start(argc, argv);
  static const uint32_t scripts[8] = {0x30, 0x30, 0x30, 0x30, 0x30, 0x410, 0x4e00, 0x1f600};
  uint16_t *out = original;
  for (int i = 0, script = 0; i < Characters; i++) {
    if (randomBelow(60) == 0)
      script = randomBelow(8);
    out = putUnits(out, scripts[script] + randomBelow(64));
  }
  const int units = out - original;
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const int size = narrow(bytes, original, units);
    correct &= countCharacters(bytes, size) == Characters && widen(restored, bytes, size) == units;
    mixBytes(bytes + round, 64);
  }
  return finish(correct && memcmp(original, restored, sizeof original) == 0);
}
