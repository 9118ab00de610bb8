// Finds how far each block of one picture is displaced in another, by the Hamming distance between
// census signatures: byte comparisons packed into words, then sums of population counts.
#include "corpus.h"

enum { Width = 160, Height = 68, Reach = 2, Block = 8, Shifts = 16, Rounds = 71 };
enum { Across = (Width - 2 * Reach - Shifts) / Block, Down = (Height - 2 * Reach) / Block };

typedef struct {
  uint8_t pixel[Height][Width];
  uint32_t signature[Height][Width];
} Picture;

static Picture left, right;
static uint8_t found[Down][Across];

/// A bit for each neighbour says whether it is darker, so brightness does not matter.
KERNEL void takeCensus(Picture *picture) {
  for (int y = Reach; y < Height - Reach; y++)
    for (int x = Reach; x < Width - Reach; x++) {
      uint32_t bits = 0;
      for (int dy = -Reach; dy <= Reach; dy++)
        for (int dx = -Reach; dx <= Reach; dx++)
          bits = bits << 1 | (picture->pixel[y + dy][x + dx] < picture->pixel[y][x]);
      picture->signature[y][x] = bits;
    }
}

static int difference(int top, int edge, int shift) {
  int total = 0;
  for (int y = top; y < top + Block; y++)
    for (int x = edge; x < edge + Block; x++)
      total += __builtin_popcount(left.signature[y][x] ^ right.signature[y][x + shift]);
  return total;
}

KERNEL void match(void) {
  for (int row = 0; row < Down; row++)
    for (int column = 0; column < Across; column++) {
      int best = INT32_MAX;
      for (int shift = 0; shift < Shifts; shift++) {
        const int cost = difference(Reach + row * Block, Reach + column * Block, shift);
        if (cost < best) {
          best = cost;
          found[row][column] = shift;
        }
      }
    }
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int y = 0; y < Height; y++)
    for (int x = 0; x < Width; x++)
      right.pixel[y][x] = randomBelow(200);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const int shift = randomBelow(Shifts), brighter = randomBelow(50);
    for (int y = 0; y < Height; y++)
      for (int x = 0; x + shift < Width; x++)
        left.pixel[y][x] = right.pixel[y][x + shift] + brighter;
    takeCensus(&left);
    takeCensus(&right);
    match();
    for (int row = 0; row < Down; row++)
      for (int column = 0; column < Across; column++)
        correct &= found[row][column] == shift;
    mixBytes(left.signature[Height / 2], sizeof left.signature[0]);
  }
  return finish(correct);
}
