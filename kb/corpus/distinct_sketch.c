// Estimates the sizes of sets and their unions with HyperLogLog sketches: hashing, leading zeros,
// an update that becomes rare, and byte-wise maxima that vectorise.
#include "corpus.h"

#include <math.h>

enum { IndexBits = 12, Registers = 1 << IndexBits, Sets = 6, Items = 50000, Rounds = 11 };

typedef struct {
  uint8_t rank[Registers];
} Sketch;

static Sketch sketches[Sets];

static uint64_t scramble(uint64_t item) {
  for (int pass = 0; pass < 3; pass++)
    item = (item ^ item >> 32) * 0xd1342543de82ef95U;
  return item;
}

KERNEL void addRange(Sketch *sketch, uint64_t first, int count) {
  for (int i = 0; i < count; i++) {
    const uint64_t hash = scramble(first + i), index = hash >> (64 - IndexBits);
    const int rank = 1 + __builtin_clzll(hash << IndexBits | Registers);
    if (rank > sketch->rank[index])
      sketch->rank[index] = rank;
  }
}

KERNEL void unite(Sketch *out, const Sketch *a, const Sketch *b) {
  for (int i = 0; i < Registers; i++)
    out->rank[i] = a->rank[i] > b->rank[i] ? a->rank[i] : b->rank[i];
}

KERNEL double estimate(const Sketch *sketch) {
  double harmonic = 0;
  for (int i = 0; i < Registers; i++)
    harmonic += 1.0 / (double)(UINT64_C(1) << sketch->rank[i]);
  return 0.7213 * Registers * Registers / harmonic;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const uint64_t origin = randomBits();
    memset(sketches, 0, sizeof sketches);
    // Each set shares half of its items with the next.
    for (int set = 0; set < Sets; set++)
      addRange(&sketches[set], origin + set * (Items / 2), Items);
    for (int a = 0; a < Sets; a++)
      for (int b = a + 1; b < Sets; b++) {
        Sketch both;
        unite(&both, &sketches[a], &sketches[b]);
        const double size = estimate(&both), truth = (b == a + 1 ? 1.5 : 2) * Items;
        // The standard error is 1.6%.
        correct &= within(size, truth, 0.2 * truth);
        mix(llround(size));
      }
  }
  return finish(correct);
}
