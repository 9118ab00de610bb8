// Softened gravity between all pairs of stars, kept as an array of structures.
#include "corpus.h"

#include <math.h>

enum { Stars = 256, Axes = 3, Rounds = 150 };

typedef struct {
  double position[Axes], velocity[Axes], mass;
} Star;

static Star stars[Stars];

KERNEL void attract(double dt, double softening) {
  for (Star *a = stars; a < stars + Stars; a++)
    for (Star *b = stars; b < a; b++) {
      double apart[Axes], square = softening;
      for (int axis = 0; axis < Axes; axis++) {
        apart[axis] = b->position[axis] - a->position[axis];
        square += apart[axis] * apart[axis];
      }
      const double pull = dt / (square * sqrt(square));
      for (int axis = 0; axis < Axes; axis++) {
        a->velocity[axis] += pull * b->mass * apart[axis];
        b->velocity[axis] -= pull * a->mass * apart[axis];
      }
    }
}

KERNEL void move(double dt) {
  for (int i = 0; i < Stars; i++)
    for (int axis = 0; axis < Axes; axis++)
      stars[i].position[axis] += dt * stars[i].velocity[axis];
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int i = 0; i < Stars; i++) {
    stars[i].mass = (2 + randomSigned()) / Stars;
    for (int axis = 0; axis < Axes; axis++)
      stars[i].position[axis] = randomSigned();
  }
  for (int round = 0; round < Rounds; round++) {
    attract(0.005, 0.01);
    move(0.005);
  }

  // The stars start at rest, and forces in pairs add no momentum.
  bool correct = true;
  for (int axis = 0; axis < Axes; axis++) {
    double momentum = 0;
    for (int i = 0; i < Stars; i++)
      momentum += stars[i].mass * stars[i].velocity[axis];
    correct &= within(momentum, 0, 1e-10);
  }
  mixBytes(stars, sizeof stars);
  return finish(correct);
}
