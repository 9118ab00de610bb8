// Sorts each window of a series with a bitonic network, to sum all but its extremes: fixed
// loops of compare-and-exchange steps whose outcomes are unpredictable.
#include "corpus.h"

enum { Size = 16, Groups = 2000, Trimmed = 3, Rounds = 180 };

static int64_t readings[Groups + Size], sums[Groups];

static void order(int64_t *low, int64_t *high) {
  if (*low > *high) {
    const int64_t kept = *low;
    *low = *high;
    *high = kept;
  }
}

static void sortGroup(int64_t *group) {
  for (int run = 2; run <= Size; run *= 2) {
    for (int base = 0; base < Size; base += run)
      for (int i = 0; i < run / 2; i++)
        order(&group[base + i], &group[base + run - 1 - i]);
    for (int gap = run / 4; gap > 0; gap /= 2)
      for (int base = 0; base < Size; base += 2 * gap)
        for (int i = base; i < base + gap; i++)
          order(&group[i], &group[i + gap]);
  }
}

KERNEL void trimAll(void) {
  for (int g = 0; g < Groups; g++) {
    int64_t group[Size];
    memcpy(group, &readings[g], sizeof group);
    sortGroup(group);
    sums[g] = 0;
    for (int i = Trimmed; i < Size - Trimmed; i++)
      sums[g] += group[i];
  }
}

static int64_t trimByRank(const int64_t *group) {
  int64_t sum = 0;
  for (int i = 0; i < Size; i++) {
    int rank = 0;
    for (int j = 0; j < Size; j++)
      rank += group[j] < group[i] || (group[j] == group[i] && j < i);
    if (rank >= Trimmed && rank < Size - Trimmed)
      sum += group[i];
  }
  return sum;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int i = 0; i < Groups + Size; i++)
      readings[i] = randomBelow(100000);
    trimAll();
    for (int g = round % 400; g < Groups; g += 400)
      correct &= sums[g] == trimByRank(&readings[g]);
    mixBytes(sums, sizeof sums);
  }
  return finish(correct);
}
