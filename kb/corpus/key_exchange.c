// Diffie-Hellman agreement modulo a random odd number, not fit for secrets: Montgomery products of
// several 64-bit limbs, with wide multiplications and carry chains in short loops.
#include "corpus.h"

enum { Limbs = 6, ExponentBits = 64 * Limbs, Rounds = 100 };

typedef unsigned __int128 Wide;

typedef struct {
  uint64_t limb[Limbs];
} Number;

static Number modulus;
static uint64_t negatedInverse;

/// Adds a multiple of a number to a sum that has one more limb.
static void addMultiple(uint64_t *sum, const Number *number, uint64_t factor) {
  uint64_t carry = 0;
  for (int i = 0; i < Limbs; i++) {
    const Wide total = (Wide)number->limb[i] * factor + sum[i] + carry;
    sum[i] = (uint64_t)total;
    carry = total >> 64;
  }
  sum[Limbs] += carry;
}

/// The modulus has its top bit clear, so the sum cannot overflow.
static Number multiply(const Number *a, const Number *b) {
  uint64_t sum[2 * Limbs] = {0};
  for (int i = 0; i < Limbs; i++) {
    addMultiple(sum + i, a, b->limb[i]);
    addMultiple(sum + i, &modulus, sum[i] * negatedInverse);
  }
  Number reduced;
  bool borrow = false;
  for (int i = 0; i < Limbs; i++) {
    const Wide difference = (Wide)sum[Limbs + i] - modulus.limb[i] - borrow;
    reduced.limb[i] = (uint64_t)difference;
    borrow = difference >> 64 != 0;
  }
  if (borrow)
    memcpy(reduced.limb, sum + Limbs, sizeof reduced.limb);
  return reduced;
}

/// Takes the exponent to have one more bit, set, above its highest.
KERNEL Number power(Number base, const Number *exponent) {
  Number result = base;
  for (int bit = ExponentBits - 1; bit >= 0; bit--) {
    result = multiply(&result, &result);
    if (exponent->limb[bit / 64] >> bit % 64 & 1)
      result = multiply(&result, &base);
  }
  return result;
}

static Number randomNumber(int spareBits) {
  Number number;
  for (int i = 0; i < Limbs; i++) {
    const uint64_t high = randomBits();
    number.limb[i] = high << 32 | randomBits();
  }
  number.limb[Limbs - 1] >>= spareBits;
  return number;
}

int main(int argc, char **argv) {
  start(argc, argv);
  modulus = randomNumber(1);
  modulus.limb[0] |= 1;
  modulus.limb[Limbs - 1] |= UINT64_C(1) << 62;
  negatedInverse = -modulus.limb[0];
  for (int step = 0; step < 5; step++)
    negatedInverse *= 2 + modulus.limb[0] * negatedInverse;
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const Number base = randomNumber(2), mine = randomNumber(0), yours = randomNumber(0);
    const Number myKey = power(power(base, &yours), &mine);
    const Number yourKey = power(power(base, &mine), &yours);
    correct &= memcmp(&myKey, &yourKey, sizeof myKey) == 0;
    mixBytes(&myKey, sizeof myKey);
  }
  return finish(correct);
}
