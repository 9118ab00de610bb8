// Contracts two four-index tensors over two indices that lie in a different place in each.
#include "corpus.h"

enum { Wide = 22, Narrow = 16 };

static double left[Wide][Wide][Narrow][Narrow];
static double right[Narrow][Wide][Wide][Narrow];
static double result[Wide][Wide][Narrow][Narrow];

KERNEL void contract(void) {
  for (int a = 0; a < Wide; a++)
    for (int b = 0; b < Wide; b++)
      for (int i = 0; i < Narrow; i++)
        for (int j = 0; j < Narrow; j++)
          for (int c = 0; c < Wide; c++)
            for (int k = 0; k < Narrow; k++)
              result[a][b][i][j] += left[a][c][i][k] * right[k][b][c][j];
}

/// The sum of the result's entries, from sums over the free indices of each operand.
static double expectedTotal(void) {
  double total = 0;
  for (int c = 0; c < Wide; c++)
    for (int k = 0; k < Narrow; k++) {
      double leftSum = 0, rightSum = 0;
      for (int a = 0; a < Wide; a++)
        for (int i = 0; i < Narrow; i++) {
          leftSum += left[a][c][i][k];
          rightSum += right[k][a][c][i];
        }
      total += leftSum * rightSum;
    }
  return total;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int a = 0; a < Wide; a++)
    for (int c = 0; c < Wide; c++)
      for (int i = 0; i < Narrow; i++)
        for (int k = 0; k < Narrow; k++) {
          left[a][c][i][k] = randomSigned();
          right[i][a][c][k] = randomSigned();
        }
  contract();

  double total = 0;
  for (int a = 0; a < Wide; a++)
    for (int b = 0; b < Wide; b++)
      for (int i = 0; i < Narrow; i++)
        for (int j = 0; j < Narrow; j++)
          total += result[a][b][i][j];
  mixBytes(result, sizeof result);
  return finish(within(total, expectedTotal(), 1e-6));
}
