// Prints a hash of every bit that the nest chosen by KERNEL computes.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is being declared
#define FOR(i, from, to) for (int i = from; i < to; ++i)
enum { N = 45 };
static double A[N][N], B[N][N], C[N][N];

static void kernel(int n, double a[N][N], double b[N][N], double c[N][N]) {
#if KERNEL == 0 // A product.
  FOR(i, 0, n) FOR(j, 0, n) FOR(k, 0, n) c[i][j] += a[i][k] * b[k][j];
#elif KERNEL == 1 // A triangular solve, whose statements share their loops.
  FOR(i, 0, n) FOR(j, 0, i) {
    FOR(k, 0, j) a[i][j] -= a[i][k] * a[k][j];
    a[i][j] /= a[j][j];
  }
#elif KERNEL == 2 // A stencil, which needs skewing.
  FOR(t, 0, 9) {
    FOR(j, 1, n - 1) b[0][j] = (a[0][j - 1] + a[0][j + 1]) * 0.3;
    FOR(j, 1, n - 1) a[0][j] = (b[0][j - 1] + b[0][j + 1]) * 0.7;
  }
#elif KERNEL == 3 // Every iteration reads what one of them writes.
  FOR(i, 0, n) FOR(j, 0, n) a[i][j] = a[i][j] * 0.5 + a[i][i] * b[0][j];
#elif KERNEL == 4 // Roots, some of negative numbers.
  FOR(i, 0, n) FOR(j, 0, n) c[i][j] = sqrt(a[j][i] - 0.2);
#elif KERNEL == 5 // Roots of positive numbers.
  FOR(i, 0, n) FOR(j, 0, n) c[i][j] = sqrt(a[j][i] + 1);
#elif KERNEL == 6 // A sum, which a vector width must not reorder.
  double sum = 0;
  FOR(j, 0, n * n) sum += ((double *)b)[j];
  c[0][0] = sum;
#endif
}

static unsigned long hash(double matrix[N][N]) {
  unsigned long value = 0, bits;
  FOR(i, 0, N) FOR(j, 0, N) {
    memcpy(&bits, &matrix[i][j], sizeof bits);
    value = value * 1000003 + bits;
  }
  return value;
}

// Opaque, so that the compiler knows neither the size nor whether the arrays overlap.
static volatile int size = N - 2;
static void *volatile first = A, *volatile second = B, *volatile third = C;

__attribute__((noinline)) static void run(void *output) { kernel(size, first, second, output); }

int main(void) {
  FOR(i, 0, N) FOR(j, 0, N) {
    A[i][j] = (i * 31 + j * 17) % 101 / 103.0 + (i == j) * N;
    B[i][j] = 1.0 / (1 + i * 7 + j);
  }
  errno = 0;
  run(third);
  printf("%d %lx %lx %lx\n", errno, hash(A), hash(B), hash(C));
  run(first);
  printf("%lx\n", hash(A));
}
