// Fills, queries and empties a cuckoo filter: multiplicative hashing, four-slot buckets searched
// by short loops with early exits, and chains of evictions.
#include "corpus.h"

enum { Buckets = 1 << 13, Slots = 4, Keys = Buckets * 3, Rounds = 18 };

static uint16_t table[Buckets][Slots];

typedef struct {
  uint32_t bucket;
  uint16_t tag;
} Entry;

/// A tag is never 0, which marks a free slot.
static Entry entryFor(uint64_t key) {
  key = (key ^ key >> 31) * 0xd1342543de82ef95U;
  key = (key ^ key >> 29) * 0x9e3779b97f4a7c15U;
  return (Entry){(key >> 20) % Buckets, (key >> 48) % 65535 + 1};
}

static uint32_t otherBucket(Entry entry) {
  return (entry.bucket ^ (entry.tag * 0x2c1b3c6dU >> 15)) % Buckets;
}

static uint16_t *findIn(uint32_t bucket, uint16_t tag) {
  for (int slot = 0; slot < Slots; slot++)
    if (table[bucket][slot] == tag)
      return &table[bucket][slot];
  return NULL;
}

static uint16_t *findInEither(Entry entry, uint16_t tag) {
  uint16_t *slot = findIn(entry.bucket, tag);
  return slot ? slot : findIn(otherBucket(entry), tag);
}

KERNEL void insertAll(uint64_t firstKey) {
  for (int i = 0; i < Keys; i++) {
    Entry entry = entryFor(firstKey + i);
    uint16_t *slot = findInEither(entry, 0);
    while (!slot) {
      uint16_t *victim = &table[entry.bucket][randomBelow(Slots)];
      const uint16_t evicted = *victim;
      *victim = entry.tag;
      entry.tag = evicted;
      entry.bucket = otherBucket(entry);
      slot = findIn(entry.bucket, 0);
    }
    *slot = entry.tag;
  }
}

KERNEL int countPresent(uint64_t firstKey, bool erase) {
  int present = 0;
  for (int i = 0; i < Keys; i++) {
    const Entry entry = entryFor(firstKey + i);
    uint16_t *slot = findInEither(entry, entry.tag);
    present += slot != NULL;
    if (slot && erase)
      *slot = 0;
  }
  return present;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const uint64_t firstKey = randomBits();
    insertAll(firstKey);
    mixBytes(table, sizeof table);
    const int mistaken = countPresent(firstKey + Keys, false);
    correct &= mistaken < Keys / 100 && countPresent(firstKey, true) == Keys;
    mix(mistaken);
  }
  return finish(correct && countPresent(0, false) == 0);
}
