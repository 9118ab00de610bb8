// Splits a secret into shares and joins some of them again, by polynomials over the field of 256
// elements. Products use shifts instead of tables, so the byte loops around them can vectorise.
#include "corpus.h"

enum { Bytes = 1024, Needed = 4, Shares = 7, Rounds = 310 };

/// The first row is the secret; the others are random.
static uint8_t coefficients[Needed][Bytes];
static uint8_t shares[Shares][Bytes], recovered[Bytes];

static uint8_t times(uint8_t a, uint8_t b) {
  uint8_t product = 0;
  for (; b; b >>= 1) {
    if (b & 1)
      product ^= a;
    a = (uint8_t)(a << 1) ^ (a & 0x80 ? 0x4d : 0);
  }
  return product;
}

/// The same product in a fixed number of steps.
static uint8_t timesSteadily(uint8_t a, uint8_t b) {
  uint8_t product = 0;
  for (int bit = 7; bit >= 0; bit--)
    product = (uint8_t)(product << 1) ^ (product & 0x80 ? 0x4d : 0) ^ (b >> bit & 1 ? a : 0);
  return product;
}

static uint8_t inverse(uint8_t value) {
  uint8_t result = 1;
  for (int bit = 1; bit < 8; bit++) {
    value = times(value, value);
    result = times(result, value);
  }
  return result;
}

/// Share s is the polynomial's value at s + 1.
KERNEL void split(void) {
  for (int s = 0; s < Shares; s++)
    for (int i = 0; i < Bytes; i++) {
      uint8_t value = coefficients[Needed - 1][i];
      for (int degree = Needed - 2; degree >= 0; degree--)
        value = times(value, s + 1) ^ coefficients[degree][i];
      shares[s][i] = value;
    }
}

KERNEL void join(const int *chosen) {
  memset(recovered, 0, Bytes);
  for (int k = 0; k < Needed; k++) {
    uint8_t weight = 1;
    for (int other = 0; other < Needed; other++) {
      const uint8_t place = chosen[other] + 1;
      if (other != k)
        weight = times(weight, times(place, inverse(place ^ (chosen[k] + 1))));
    }
    for (int i = 0; i < Bytes; i++)
      recovered[i] ^= timesSteadily(shares[chosen[k]][i], weight);
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int i = 0; i < Bytes; i++) {
      const uint32_t bits = randomBits();
      for (int degree = 0; degree < Needed; degree++)
        coefficients[degree][i] = (uint8_t)(bits >> 8 * degree);
    }
    split();
    const int stride = 1 + randomBelow(Shares - 1);
    int chosen[Needed];
    for (int k = 0; k < Needed; k++)
      chosen[k] = (round + k * stride) % Shares;
    join(chosen);
    correct &= memcmp(recovered, coefficients[0], Bytes) == 0;
    mixBytes(shares[round % Shares], Bytes);
  }
  return finish(correct);
}
