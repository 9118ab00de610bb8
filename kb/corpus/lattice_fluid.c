// Lattice Boltzmann flow in a periodic box: a nine-point float stencil over nine planes, with
// short loops over tables of directions and a division in every cell.
#include "corpus.h"

enum { Width = 96, Height = 64, Directions = 9, Rounds = 200 };

typedef float Lattice[Directions][Height + 2][Width + 2];

static const int east[Directions] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int south[Directions] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const float in36ths[Directions] = {16, 4, 4, 4, 4, 1, 1, 1, 1};
static Lattice even, odd;

static void wrapEdges(Lattice cells) {
  for (int d = 0; d < Directions; d++) {
    for (int y = 1; y <= Height; y++) {
      cells[d][y][0] = cells[d][y][Width];
      cells[d][y][Width + 1] = cells[d][y][1];
    }
    memcpy(cells[d][0], cells[d][Height], sizeof cells[d][0]);
    memcpy(cells[d][Height + 1], cells[d][1], sizeof cells[d][0]);
  }
}

KERNEL void advance(Lattice to, Lattice from) {
  wrapEdges(from);
  for (int y = 1; y <= Height; y++)
    for (int x = 1; x <= Width; x++) {
      float arriving[Directions], density = 0, u = 0, v = 0;
      for (int d = 0; d < Directions; d++) {
        arriving[d] = from[d][y - south[d]][x - east[d]];
        density += arriving[d];
        u += east[d] * arriving[d];
        v += south[d] * arriving[d];
      }
      u /= density;
      v /= density;
      const float still = 1 - 1.5F * (u * u + v * v), unit = density / 36;
      for (int d = 0; d < Directions; d++) {
        const float along = east[d] * u + south[d] * v;
        const float settled = in36ths[d] * unit * (still + along * (3 + 4.5F * along));
        to[d][y][x] = arriving[d] + 1.2F * (settled - arriving[d]);
      }
    }
}

/// A combination of the mean mass and momentum, all of which the flow conserves.
static double conserved(void) {
  double total = 0;
  for (int d = 0; d < Directions; d++)
    for (int y = 1; y <= Height; y++)
      for (int x = 1; x <= Width; x++)
        total += even[d][y][x] * (1.0 + 2 * east[d] + 3 * south[d]);
  return total / (Width * Height);
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int d = 0; d < Directions; d++)
    for (int y = 1; y <= Height; y++)
      for (int x = 1; x <= Width; x++)
        even[d][y][x] = in36ths[d] / 36 * (1 + 0.1 * east[d] + randomSigned() / 10);
  const double before = conserved();
  for (int round = 0; round < Rounds; round++) {
    advance(odd, even);
    advance(even, odd);
  }
  mixBytes(even, sizeof even);
  return finish(within(conserved(), before, 1e-4));
}
