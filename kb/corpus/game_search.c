// Plays Domineering, in which one side lays upright dominoes and the other flat ones, by alpha-beta
// search on bitboards: recursion with early exits, shifts, trailing zeros and population counts.
#include "corpus.h"

enum { Lookahead = 4, CheckedLookahead = 2, Won = 100, Rounds = 300 };

static const uint64_t notLastColumn = 0x7f7f7f7f7f7f7f7fU;

/// The first square of each place where the side can lay a domino.
static uint64_t moves(uint64_t empty, bool upright) {
  return upright ? empty & empty >> 8 : empty & empty >> 1 & notLastColumn;
}

static uint64_t play(uint64_t empty, int square, bool upright) {
  return empty & ~((upright ? UINT64_C(0x101) : UINT64_C(3)) << square);
}

static int judge(uint64_t empty, bool upright) {
  return __builtin_popcountll(moves(empty, upright)) - __builtin_popcountll(moves(empty, !upright));
}

/// A side that cannot move has lost.
static int search(uint64_t empty, bool upright, int depth, int assured, int refuted) {
  if (depth == 0)
    return judge(empty, upright);
  for (uint64_t left = moves(empty, upright); left; left &= left - 1) {
    const uint64_t after = play(empty, __builtin_ctzll(left), upright);
    const int score = -search(after, !upright, depth - 1, -refuted, -assured);
    if (score >= refuted)
      return refuted;
    if (score > assured)
      assured = score;
  }
  return assured;
}

KERNEL int value(uint64_t empty, int depth) {
  return search(empty, true, depth, -Won, Won);
}

static int valueWithoutPruning(uint64_t empty, bool upright, int depth) {
  if (depth == 0)
    return judge(empty, upright);
  int best = -Won;
  for (int square = 0; square < 64; square++)
    if (moves(empty, upright) >> square & 1) {
      const int score = -valueWithoutPruning(play(empty, square, upright), !upright, depth - 1);
      best = score > best ? score : best;
    }
  return best;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    uint64_t empty = UINT64_MAX;
    while (__builtin_popcountll(empty) > 42)
      empty &= ~(UINT64_C(1) << randomBelow(64));
    mix(value(empty, Lookahead));
    if (round % 4 == 0)
      correct &=
          value(empty, CheckedLookahead) == valueWithoutPruning(empty, true, CheckedLookahead);
  }
  return finish(correct);
}
