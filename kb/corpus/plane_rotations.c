// Applies a chain of plane rotations to a matrix of doubles from both sides. The size is known
// only at run time and exceeds the second-level cache; one nest goes along rows, one down columns.
#include "corpus.h"

enum { Capacity = 450, Rounds = 59 };

static volatile int sideInUse = 443;
static double matrix[Capacity * Capacity], cosines[Capacity], sines[Capacity];

KERNEL void rotateRows(double *cells, int side) {
  for (int row = 0; row + 1 < side; row++)
    for (int column = 0; column < side; column++) {
      const double upper = cells[row * side + column], lower = cells[(row + 1) * side + column];
      cells[row * side + column] = cosines[row] * upper - sines[row] * lower;
      cells[(row + 1) * side + column] = sines[row] * upper + cosines[row] * lower;
    }
}

KERNEL void rotateColumns(double *cells, int side) {
  for (int column = 0; column + 1 < side; column++)
    for (int row = 0; row < side; row++) {
      const double left = cells[row * side + column], right = cells[row * side + column + 1];
      cells[row * side + column] = cosines[column] * left - sines[column] * right;
      cells[row * side + column + 1] = sines[column] * left + cosines[column] * right;
    }
}

/// Rotating both sides alike keeps the trace and the sum of squares, and so their sum.
static double invariant(int side) {
  double total = 0;
  for (int i = 0; i < side; i++)
    total += matrix[i * side + i];
  for (int i = 0; i < side * side; i++)
    total += matrix[i] * matrix[i];
  return total;
}

int main(int argc, char **argv) {
  start(argc, argv);
  const int side = sideInUse;
  for (int i = 0; i < side * side; i++)
    matrix[i] = randomSigned();
  const double before = invariant(side);
  for (int round = 0; round < Rounds; round++) {
    for (int i = 0; i < side; i++) {
      const double halfTangent = randomSigned(), square = halfTangent * halfTangent;
      cosines[i] = (1 - square) / (1 + square);
      sines[i] = 2 * halfTangent / (1 + square);
    }
    rotateRows(matrix, side);
    rotateColumns(matrix, side);
  }
  mixBytes(matrix, 16 * side * sizeof *matrix);
  return finish(within(invariant(side), before, 1e-5));
}
