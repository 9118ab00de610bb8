// The stationary distribution of a random walk, by power iteration on compressed sparse rows.
#include "corpus.h"

enum { States = 8000, MostLinks = 16, Rounds = 380 };

static int rowStart[States + 1], source[States * MostLinks];
static double chance[States * MostLinks];
static double rank[States], next[States];

KERNEL void step(double *to, const double *from, double restart) {
  for (int row = 0; row < States; row++) {
    double arriving = 0;
    for (int link = rowStart[row]; link < rowStart[row + 1]; link++)
      arriving += chance[link] * from[source[link]];
    to[row] = restart / States + (1 - restart) * arriving;
  }
}

static void makeLinks(void) {
  static int leaving[States];
  int count = 0;
  for (int row = 0; row < States; row++) {
    const int links = 1 + randomBelow(MostLinks);
    for (int link = 0; link < links; link++) {
      // The first links form a ring, so that no state is a dead end.
      source[count] = link == 0 ? (row + 1) % States : randomBelow(States);
      leaving[source[count++]]++;
    }
    rowStart[row + 1] = count;
  }
  for (int link = 0; link < count; link++)
    chance[link] = 1.0 / leaving[source[link]];
}

int main(int argc, char **argv) {
  start(argc, argv);
  makeLinks();
  rank[0] = 1;
  for (int round = 0; round < Rounds; round++) {
    step(next, rank, 0.1);
    step(rank, next, 0.1);
  }

  bool settled = true;
  double total = 0;
  for (int row = 0; row < States; row++) {
    settled &= within(rank[row], next[row], 1e-10);
    total += rank[row];
  }
  mixBytes(rank, sizeof rank);
  return finish(settled && within(total, 1, 1e-9));
}
