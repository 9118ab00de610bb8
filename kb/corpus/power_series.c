// Multiplies and divides truncated power series modulo 2^32: triangular integer nests of a length
// known only at run time, which read one operand backwards and stay in the first-level cache.
#include "corpus.h"

enum { Capacity = 400, Rounds = 520 };

static volatile int termsInUse = 381;
static uint32_t series[Capacity], factor[Capacity], product[Capacity], quotient[Capacity];

KERNEL void multiply(uint32_t *out, const uint32_t *a, const uint32_t *b, int terms) {
  for (int degree = 0; degree < terms; degree++)
    out[degree] = 0;
  for (int i = 0; i < terms; i++)
    for (int degree = i; degree < terms; degree++)
      out[degree] += a[i] * b[degree - i];
}

/// Newton's iteration doubles the number of correct bits, starting from three.
static uint32_t reciprocal(uint32_t odd) {
  uint32_t guess = odd;
  for (int step = 0; step < 4; step++)
    guess *= 2 - odd * guess;
  return guess;
}

/// The divisor's constant term must be odd.
KERNEL void divide(uint32_t *out, const uint32_t *dividend, const uint32_t *divisor, int terms) {
  const uint32_t scale = reciprocal(divisor[0]);
  for (int degree = 0; degree < terms; degree++) {
    uint32_t known = 0;
    for (int i = 0; i < degree; i++)
      known += out[i] * divisor[degree - i];
    out[degree] = (dividend[degree] - known) * scale;
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  const int terms = termsInUse;
  for (int i = 0; i < terms; i++) {
    series[i] = randomBits();
    factor[i] = randomBits() | 1;
  }
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    multiply(product, series, factor, terms);
    divide(quotient, product, factor, terms);
    correct &= memcmp(quotient, series, sizeof series) == 0;
    memcpy(series, product, sizeof series);
    mix(product[terms - 1]);
  }
  mixBytes(series, sizeof series);
  return finish(correct);
}
