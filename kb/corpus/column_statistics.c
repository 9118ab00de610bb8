// Weighted moments and peaks of each column of a row-major table, as a bootstrap computes them.
#include "corpus.h"

enum { Rows = 600, Columns = 256, Rounds = 120 };

static double table[Rows][Columns];
static double weight[Rows];
static double first[Columns], second[Columns], third[Columns], peak[Columns];

KERNEL void summarise(void) {
  for (int column = 0; column < Columns; column++) {
    first[column] = second[column] = third[column] = peak[column] = 0;
    for (int row = 0; row < Rows; row++) {
      const double value = table[row][column], square = value * value;
      first[column] += weight[row] * value;
      second[column] += weight[row] * square;
      third[column] += weight[row] * square * value;
      peak[column] = square > peak[column] ? square : peak[column];
    }
  }
}

/// Draws rows with replacement. The weights add up to 1.
static void resample(void) {
  memset(weight, 0, sizeof weight);
  for (int draw = 0; draw < Rows; draw++)
    weight[randomBelow(Rows)] += 1.0 / Rows;
}

/// Inequalities that hold for any data.
static bool momentsAreConsistent(int column) {
  return first[column] * first[column] < second[column] && second[column] < peak[column] &&
         third[column] * third[column] < second[column] * second[column] * peak[column];
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int row = 0; row < Rows; row++)
    for (int column = 0; column < Columns; column++)
      table[row][column] = randomSigned() + column % 5;

  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    resample();
    summarise();
    for (int column = 0; column < Columns; column++)
      correct &= momentsAreConsistent(column) && within(first[column], column % 5, 0.25);
    mixBytes(first, sizeof first);
    mixBytes(second, sizeof second);
    mixBytes(third, sizeof third);
    mixBytes(peak, sizeof peak);
  }
  return finish(correct);
}
