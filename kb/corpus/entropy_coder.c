// A round trip through a range coder of the asymmetric numeral system kind, with a fixed model.
#include "corpus.h"

enum { Length = 60000, Symbols = 64, Precision = 12, Total = 1 << Precision, Rounds = 30 };
enum { LowestState = 1 << 16 };

static uint8_t message[Length], decoded[Length], symbolAt[Total];
static uint32_t frequency[Symbols], below[Symbols];
static uint8_t packed[2 * Length];

/// Works backwards, because the decoder pops what the encoder pushed. Returns the bytes used.
KERNEL int encode(uint32_t *finalState) {
  uint32_t state = LowestState;
  int size = 0;
  for (int i = Length - 1; i >= 0; i--) {
    const uint32_t share = frequency[message[i]];
    for (; state >= share * (LowestState / Total * 256); state >>= 8)
      packed[size++] = (uint8_t)state;
    state = state / share * Total + state % share + below[message[i]];
  }
  *finalState = state;
  return size;
}

KERNEL void decode(uint32_t state, int size) {
  for (int i = 0; i < Length; i++) {
    const uint8_t symbol = decoded[i] = symbolAt[state % Total];
    state = frequency[symbol] * (state / Total) + state % Total - below[symbol];
    while (state < LowestState)
      state = state << 8 | packed[--size];
  }
}

static void makeSkewedModel(void) {
  for (int unit = 0; unit < Total; unit++)
    frequency[unit < Symbols ? unit : randomBelow(1 + randomBelow(Symbols))]++;
  uint32_t used = 0;
  for (int symbol = 0; symbol < Symbols; symbol++) {
    below[symbol] = used;
    memset(symbolAt + used, symbol, frequency[symbol]);
    used += frequency[symbol];
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  makeSkewedModel();
  for (int i = 0; i < Length; i++)
    message[i] = symbolAt[randomBelow(Total)];

  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    // Changing the symbol that is coded first changes every state after it.
    message[Length - 1] = (uint8_t)(round % Symbols);
    uint32_t state;
    const int size = encode(&state);
    decode(state, size);
    correct &= size < Length && memcmp(message, decoded, Length) == 0;
    mixBytes(packed, size);
  }
  return finish(correct);
}
