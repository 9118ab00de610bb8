// Dense row-major matrices of floats. Results must not overlap the operands.
#ifndef MATRIX_H
#define MATRIX_H

#include <stdint.h>

/// A zeroed matrix, to be released with free(). Exits when memory runs out.
void *matrixCreate(long rows, long columns);

/// c += a b
void matrixAddProduct(long rows, long columns, long inner, float c[rows][columns],
                      float a[rows][inner], float b[inner][columns]);

/// t = a'
void matrixTranspose(long rows, long columns, float t[columns][rows], float a[rows][columns]);

/// Changes when any bit of any entry does.
uint64_t matrixHash(long rows, long columns, float a[rows][columns]);

#endif
