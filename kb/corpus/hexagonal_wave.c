// Leapfrog steps of a wave on a hexagonal lattice, stored skewed: a cell's six neighbours are the
// four usual ones and one diagonal pair. The wave's speed differs from cell to cell.
#include "corpus.h"

enum { Side = 200, Steps = 550 };

static float stiffness[Side][Side];
static float height[Side][Side], velocity[Side][Side], initial[Side][Side];

KERNEL void advance(float dt) {
  for (int step = 0; step < Steps; step++) {
    for (int y = 1; y < Side - 1; y++)
      for (int x = 1; x < Side - 1; x++) {
        const float ring = height[y - 1][x] + height[y - 1][x + 1] + height[y][x - 1] +
                           height[y][x + 1] + height[y + 1][x - 1] + height[y + 1][x];
        velocity[y][x] += dt * stiffness[y][x] * (ring - 6 * height[y][x]);
      }
    for (int y = 1; y < Side - 1; y++)
      for (int x = 1; x < Side - 1; x++)
        height[y][x] += dt * velocity[y][x];
  }
}

/// Lines the heights up with the velocities so that stepping by -dt retraces the path.
static void drift(float dt) {
  for (int y = 0; y < Side; y++)
    for (int x = 0; x < Side; x++)
      height[y][x] += dt * velocity[y][x];
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int y = 1; y < Side - 1; y++)
    for (int x = 1; x < Side - 1; x++) {
      stiffness[y][x] = (float)(1 + randomSigned() / 4);
      height[y][x] = initial[y][x] = (float)randomSigned();
    }

  const float dt = 0.25F;
  advance(dt);
  mixBytes(height, sizeof height);
  drift(-dt);
  advance(-dt);
  drift(dt);
  mixBytes(height, sizeof height);

  bool correct = true;
  for (int y = 0; y < Side; y++)
    for (int x = 0; x < Side; x++)
      correct &= within(height[y][x], initial[y][x], 1e-3);
  return finish(correct);
}
