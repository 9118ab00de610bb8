// Toy public-key encryption by learning with errors in a polynomial ring, not fit for secrets:
// wrapping 16-bit products that vectorise, noise from population counts, and bit packing.
#include "corpus.h"

enum { Degree = 128, MessageBytes = Degree / 8, Half = 1 << 15, Rounds = 2300 };

typedef struct {
  uint16_t at[Degree];
} Polynomial;

typedef struct {
  Polynomial mask, body;
} Pair;

/// Coefficients from -4 to 4, which keeps the total error under a quarter of the range.
static Polynomial noise(void) {
  Polynomial result;
  for (int i = 0; i < Degree; i += 4) {
    const uint32_t bits = randomBits();
    for (int part = 0; part < 4; part++)
      result.at[i + part] = (uint16_t)(__builtin_popcount(bits >> 8 * part & 0xff) - 4);
  }
  return result;
}

/// a * b + sum, where x to the power of Degree is -1.
static Polynomial multiplyAdd(const Polynomial *a, const Polynomial *b, Polynomial sum) {
  for (int i = 0; i < Degree; i++) {
    const uint32_t factor = a->at[i];
    for (int j = 0; j < Degree - i; j++)
      sum.at[i + j] += factor * b->at[j];
    for (int j = Degree - i; j < Degree; j++)
      sum.at[i + j - Degree] -= factor * b->at[j];
  }
  return sum;
}

KERNEL Pair makePublicKey(const Polynomial *secret) {
  Pair key;
  for (int i = 0; i < Degree; i++)
    key.mask.at[i] = randomBits() >> 16;
  key.body = multiplyAdd(&key.mask, secret, noise());
  for (int i = 0; i < Degree; i++)
    key.body.at[i] = -key.body.at[i];
  return key;
}

KERNEL Pair seal(const Pair *key, const uint8_t *message) {
  const Polynomial blind = noise();
  Pair sealed;
  sealed.mask = multiplyAdd(&key->mask, &blind, noise());
  sealed.body = multiplyAdd(&key->body, &blind, noise());
  for (int i = 0; i < Degree; i++)
    sealed.body.at[i] += (message[i / 8] >> i % 8 & 1) * Half;
  return sealed;
}

KERNEL void unseal(uint8_t *message, const Pair *sealed, const Polynomial *secret) {
  const Polynomial noisy = multiplyAdd(&sealed->mask, secret, sealed->body);
  memset(message, 0, MessageBytes);
  for (int i = 0; i < Degree; i++)
    message[i / 8] |= ((uint16_t)(noisy.at[i] + Half / 2) >= Half) << i % 8;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    uint8_t message[MessageBytes], received[MessageBytes];
    for (int i = 0; i < MessageBytes; i++)
      message[i] = randomBelow(256);
    const Polynomial secret = noise();
    const Pair key = makePublicKey(&secret), sealed = seal(&key, message);
    unseal(received, &sealed, &secret);
    correct &= memcmp(message, received, MessageBytes) == 0;
    mixBytes(&sealed, sizeof sealed);
  }
  return finish(correct);
}
