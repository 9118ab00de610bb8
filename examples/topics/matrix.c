#include "matrix.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *matrixCreate(long rows, long columns) {
  void *matrix = calloc(rows * columns, sizeof(float));
  if (!matrix) {
    fprintf(stderr, "no memory for a %ld x %ld matrix\n", rows, columns);
    exit(1);
  }
  return matrix;
}

void matrixAddProduct(long rows, long columns, long inner, float c[rows][columns],
                      float a[rows][inner], float b[inner][columns]) {
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++)
      for (long k = 0; k < inner; k++)
        c[i][j] += a[i][k] * b[k][j];
}

void matrixTranspose(long rows, long columns, float t[columns][rows], float a[rows][columns]) {
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++)
      t[j][i] = a[i][j];
}

uint64_t matrixHash(long rows, long columns, float a[rows][columns]) {
  uint64_t hash = 0;
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++) {
      uint32_t bits;
      memcpy(&bits, &a[i][j], sizeof bits);
      hash = (hash ^ bits) * 0x9e3779b97f4a7c15;
      hash ^= hash >> 32;
    }
  return hash;
}
