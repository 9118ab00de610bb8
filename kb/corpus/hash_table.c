// Inserts and deletes in an open-addressed set that closes gaps instead of leaving tombstones.
#include "corpus.h"

enum { Bits = 14, Slots = 1 << Bits, Keys = 24000, Rounds = 24 };

static uint32_t slots[Slots]; // 0 marks a free slot.
static uint32_t keys[Keys];
static bool present[Keys];

static unsigned home(uint32_t key) {
  key *= 0x9e3779b1U;
  key ^= key >> 15;
  return key * 0x2c9277b5U >> (32 - Bits);
}

static unsigned find(uint32_t key) {
  unsigned slot = home(key);
  while (slots[slot] && slots[slot] != key)
    slot = (slot + 1) % Slots;
  return slot;
}

static void erase(unsigned gap) {
  for (unsigned slot = (gap + 1) % Slots; slots[slot]; slot = (slot + 1) % Slots) {
    // A key may move back only as far as its home.
    if ((slot - home(slots[slot])) % Slots >= (slot - gap) % Slots) {
      slots[gap] = slots[slot];
      gap = slot;
    }
  }
  slots[gap] = 0;
}

/// Toggles random keys, and says whether the set always agreed with a plain array of flags.
KERNEL bool churn(void) {
  bool agreed = true;
  for (int turn = 0; turn < Keys; turn++) {
    const int index = randomBelow(Keys);
    const unsigned slot = find(keys[index]);
    agreed &= (slots[slot] != 0) == present[index];
    if (slots[slot])
      erase(slot);
    else
      slots[slot] = keys[index];
    present[index] = !present[index];
  }
  return agreed;
}

int main(int argc, char **argv) {
  start(argc, argv);
  uint32_t key = 0;
  for (int i = 0; i < Keys; i++)
    keys[i] = key += 1 + randomBelow(1000);

  bool correct = true;
  for (int round = 0; round < Rounds; round++)
    correct &= churn();
  mixBytes(slots, sizeof slots);
  return finish(correct);
}
