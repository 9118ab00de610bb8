// The chamfer distance from each pixel to the nearest marker, in two sweeps of an in-place integer
// stencil. Three of a pixel's inputs lie in a finished row; the fourth is a serial dependence.
#include "corpus.h"

enum { Width = 320, Height = 200, Markers = 40, Rounds = 61 };
enum { Straight = 5, Diagonal = 7, Far = 20000 };

static int16_t distance[Height + 2][Width + 2];
static int markerX[Markers], markerY[Markers];

static int least(int a, int b) {
  return a < b ? a : b;
}

static void relax(int y, int x, int behind) {
  const int16_t *row = distance[y + behind];
  const int corners = least(row[x - 1], row[x + 1]), sides = least(row[x], distance[y][x + behind]);
  distance[y][x] = least(distance[y][x], least(corners + Diagonal, sides + Straight));
}

KERNEL void transform(void) {
  for (int y = 0; y < Height + 2; y++)
    for (int x = 0; x < Width + 2; x++)
      distance[y][x] = Far;
  for (int m = 0; m < Markers; m++)
    distance[markerY[m]][markerX[m]] = 0;
  for (int y = 1; y <= Height; y++)
    for (int x = 1; x <= Width; x++)
      relax(y, x, -1);
  for (int y = Height; y >= 1; y--)
    for (int x = Width; x >= 1; x--)
      relax(y, x, 1);
}

static int measureDirectly(int y, int x) {
  int nearest = Far;
  for (int m = 0; m < Markers; m++) {
    const int across = abs(x - markerX[m]), down = abs(y - markerY[m]);
    nearest = least(nearest, Diagonal * least(across, down) + Straight * abs(across - down));
  }
  return nearest;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int m = 0; m < Markers; m++) {
      markerX[m] = 1 + randomBelow(Width);
      markerY[m] = 1 + randomBelow(Height);
    }
    transform();
    for (int sample = 0; sample < 30; sample++) {
      const int y = 1 + randomBelow(Height), x = 1 + randomBelow(Width);
      correct &= distance[y][x] == measureDirectly(y, x);
    }
    mixBytes(distance[1 + round % Height], sizeof distance[0]);
  }
  return finish(correct);
}
