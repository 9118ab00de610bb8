#include "nmf.h"

#include "matrix.h"

#include <math.h>
#include <stdlib.h>

/// Scales each entry by wanted / current. A factor cannot turn negative that way.
static void rescale(long rows, long columns, float factor[rows][columns],
                    float wanted[rows][columns], float current[rows][columns]) {
  const float tiny = 1e-9f; // Keeps an empty row or column from dividing by zero.
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++)
      factor[i][j] *= (wanted[i][j] + tiny) / (current[i][j] + tiny);
}

/// h *= (w' v) / (w' w h)
static void improveRight(long rows, long columns, long rank, float v[rows][columns],
                         float w[rows][rank], float h[rank][columns]) {
  float (*transposed)[rows] = matrixCreate(rank, rows);
  float (*gram)[rank] = matrixCreate(rank, rank);
  float (*wanted)[columns] = matrixCreate(rank, columns);
  float (*current)[columns] = matrixCreate(rank, columns);
  matrixTranspose(rows, rank, transposed, w);
  matrixAddProduct(rank, columns, rows, wanted, transposed, v);
  matrixAddProduct(rank, rank, rows, gram, transposed, w);
  matrixAddProduct(rank, columns, rank, current, gram, h);
  rescale(rank, columns, h, wanted, current);
  free(transposed);
  free(gram);
  free(wanted);
  free(current);
}

/// w *= (v h') / (w h h')
static void improveLeft(long rows, long columns, long rank, float v[rows][columns],
                        float w[rows][rank], float h[rank][columns]) {
  float (*transposed)[rank] = matrixCreate(columns, rank);
  float (*gram)[rank] = matrixCreate(rank, rank);
  float (*wanted)[rank] = matrixCreate(rows, rank);
  float (*current)[rank] = matrixCreate(rows, rank);
  matrixTranspose(rank, columns, transposed, h);
  matrixAddProduct(rows, rank, columns, wanted, v, transposed);
  matrixAddProduct(rank, rank, columns, gram, h, transposed);
  matrixAddProduct(rows, rank, rank, current, w, gram);
  rescale(rows, rank, w, wanted, current);
  free(transposed);
  free(gram);
  free(wanted);
  free(current);
}

void nmfImprove(long rows, long columns, long rank, float v[rows][columns], float w[rows][rank],
                float h[rank][columns]) {
  improveRight(rows, columns, rank, v, w, h);
  improveLeft(rows, columns, rank, v, w, h);
}

double nmfError(long rows, long columns, long rank, float v[rows][columns], float w[rows][rank],
                float h[rank][columns]) {
  float (*product)[columns] = matrixCreate(rows, columns);
  matrixAddProduct(rows, columns, rank, product, w, h);
  double missed = 0, total = 0;
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++) {
      const double actual = v[i][j], difference = actual - product[i][j];
      missed += difference * difference;
      total += actual * actual;
    }
  free(product);
  return sqrt(missed / total);
}
