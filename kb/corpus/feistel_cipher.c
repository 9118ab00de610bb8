// A made-up add-rotate-xor Feistel cipher with chained blocks, not fit for secrets. Encrypting is
// one long dependency chain, while blocks can be decrypted independently.
#include "corpus.h"

enum { Blocks = 8192, Stages = 20, Rounds = 70 };

static uint32_t keys[Stages];
static uint64_t plain[Blocks], recovered[Blocks];
static uint64_t secret[Blocks + 1]; // The first is the initialisation vector.

static uint32_t rotate(uint32_t word, int bits) {
  return word << bits | word >> (32 - bits);
}

static uint32_t scramble(uint32_t half, uint32_t key) {
  return (rotate(half, 5) + key) ^ (rotate(half, 19) + (half >> 3));
}

static uint64_t network(uint64_t block, int firstKey, int direction) {
  uint32_t left = (uint32_t)(block >> 32), right = (uint32_t)block;
  for (int stage = 0; stage < Stages; stage++) {
    const uint32_t mixed = left ^ scramble(right, keys[firstKey + direction * stage]);
    left = right;
    right = mixed;
  }
  return (uint64_t)right << 32 | left;
}

KERNEL void encipher(void) {
  for (int i = 0; i < Blocks; i++)
    secret[i + 1] = network(plain[i] ^ secret[i], 0, 1);
}

KERNEL void decipher(void) {
  for (int i = 0; i < Blocks; i++)
    recovered[i] = network(secret[i + 1], Stages - 1, -1) ^ secret[i];
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int stage = 0; stage < Stages; stage++)
    keys[stage] = randomBits();
  for (int i = 0; i < Blocks; i++)
    plain[i] = randomBits();

  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    secret[0] = randomBits();
    encipher();
    decipher();
    correct &= memcmp(plain, recovered, sizeof plain) == 0;
    mix(secret[Blocks]);
  }
  return finish(correct);
}
