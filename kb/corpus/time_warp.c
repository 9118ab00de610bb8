// Dynamic time warping: an integer table in which a cell depends on three earlier neighbours.
#include "corpus.h"

enum { Length = 400, Unreachable = 1 << 28, Rounds = 120 };

static int first[Length + 1], second[Length + 1];
static int cost[Length + 1][Length + 1];

static int smaller(int a, int b) {
  return a < b ? a : b;
}

static int mismatch(int i, int j) {
  return (first[i] - second[j]) * (first[i] - second[j]);
}

KERNEL void align(void) {
  for (int i = 1; i <= Length; i++)
    for (int j = 1; j <= Length; j++)
      cost[i][j] =
          mismatch(i, j) + smaller(smaller(cost[i - 1][j - 1], cost[i - 1][j]), cost[i][j - 1]);
}

/// Adds up the mismatches along the cheapest path, walking it backwards.
static int retrace(void) {
  int total = 0;
  for (int i = Length, j = Length; i > 0 && j > 0;) {
    total += mismatch(i, j);
    const int diagonal = cost[i - 1][j - 1], up = cost[i - 1][j], left = cost[i][j - 1];
    if (diagonal <= up && diagonal <= left) {
      i--;
      j--;
    } else if (up <= left) {
      i--;
    } else {
      j--;
    }
  }
  return total;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int i = 1; i <= Length; i++)
    cost[i][0] = cost[0][i] = Unreachable;

  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int i = 1; i <= Length; i++) {
      first[i] = first[i - 1] * 7 / 8 + randomBelow(41) - 20;
      second[i] = second[i - 1] * 7 / 8 + randomBelow(41) - 20;
    }
    align();
    correct &= retrace() == cost[Length][Length];
    mixBytes(cost[Length], sizeof cost[0]);
  }
  return finish(correct);
}
