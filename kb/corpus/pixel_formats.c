// Converts interleaved RGB bytes to planes of luma and colour differences, and back without loss.
#include "corpus.h"

enum { Pixels = 320 * 240, Rounds = 300 };

static uint8_t original[3 * Pixels], restored[3 * Pixels];
static uint8_t planes[3][Pixels];

/// Each step adds a function of the other channels modulo 256, so it can be undone exactly.
KERNEL void split(uint8_t *luma, uint8_t *orange, uint8_t *green, const uint8_t *rgb) {
  for (int i = 0; i < Pixels; i++, rgb += 3) {
    const uint8_t warmth = (uint8_t)(rgb[0] - rgb[2] + 128);
    const uint8_t purple = (uint8_t)(rgb[2] + warmth / 2 - 64);
    const uint8_t tint = (uint8_t)(rgb[1] - purple + 128);
    luma[i] = (uint8_t)(purple + tint / 2 - 64);
    orange[i] = warmth;
    green[i] = tint;
  }
}

KERNEL void join(uint8_t *rgb, const uint8_t *luma, const uint8_t *orange, const uint8_t *green) {
  for (int i = 0; i < Pixels; i++, rgb += 3) {
    const uint8_t warmth = orange[i], tint = green[i];
    const uint8_t purple = (uint8_t)(luma[i] - tint / 2 + 64);
    const uint8_t blue = (uint8_t)(purple - warmth / 2 + 64);
    rgb[0] = (uint8_t)(blue + warmth - 128);
    rgb[1] = (uint8_t)(purple + tint - 128);
    rgb[2] = blue;
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int i = 0; i < 3 * Pixels; i++)
    original[i] = (uint8_t)randomBits();

  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    original[randomBelow(3 * Pixels)]++;
    split(planes[0], planes[1], planes[2], original);
    join(restored, planes[0], planes[1], planes[2]);
    correct &= memcmp(original, restored, sizeof original) == 0;
  }
  mixBytes(planes, sizeof planes);
  return finish(correct);
}
