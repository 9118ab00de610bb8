// An integer blur in two passes, along the rows and then down the columns.
#include "corpus.h"

enum { Height = 256, Width = 320, Radius = 5, Taps = 2 * Radius + 1, Shift = 8, Rounds = 70 };
enum { Darkest = 1000, Range = 3000 };

static int taps[Taps];
static int image[Height][Width], across[Height][Width];

KERNEL void blur(void) {
  for (int y = 0; y < Height; y++)
    for (int x = Radius; x < Width - Radius; x++) {
      int sum = 0;
      for (int tap = 0; tap < Taps; tap++)
        sum += taps[tap] * image[y][x + tap - Radius];
      across[y][x] = sum;
    }
  for (int x = Radius; x < Width - Radius; x++)
    for (int y = Radius; y < Height - Radius; y++) {
      int sum = 1 << (2 * Shift - 1);
      for (int tap = 0; tap < Taps; tap++)
        sum += taps[tap] * across[y + tap - Radius][x];
      image[y][x] = sum >> (2 * Shift);
    }
}

int main(int argc, char **argv) {
  start(argc, argv);
  // A bell shape that adds up to exactly 1 << Shift.
  for (int unit = 0; unit < 1 << Shift; unit++)
    taps[randomBelow(Radius + 1) + randomBelow(Radius + 1)]++;
  for (int y = 0; y < Height; y++)
    for (int x = 0; x < Width; x++)
      image[y][x] = Darkest + randomBelow(Range);

  for (int round = 0; round < Rounds; round++)
    blur();

  // Averaging stays within the range, and leaves the middle near the mean of the noise.
  const int middle = image[Height / 2][Width / 2];
  bool correct = within(middle, Darkest + Range / 2.0, Range / 20.0);
  for (int y = 0; y < Height; y++)
    for (int x = 0; x < Width; x++)
      correct &= image[y][x] >= Darkest && image[y][x] < Darkest + Range;
  mixBytes(image, sizeof image);
  return finish(correct);
}
