// Compresses text by giving its commonest pair of symbols a new symbol, again and again: counting
// into a table, a search for the maximum, a compacting pass and a recursive expansion.
#include "corpus.h"

enum { Length = 20000, Letters = 16, Symbols = 80, Syllables = 40, Rounds = 8 };

static uint8_t original[Length], work[Length], expanded[Length], rules[Symbols][2];
static int counts[Symbols * Symbols];

static int commonestPair(int length, int symbols) {
  memset(counts, 0, symbols * symbols * sizeof *counts);
  for (int i = 0; i + 1 < length; i++)
    counts[work[i] * symbols + work[i + 1]]++;
  int best = 0;
  for (int pair = 1; pair < symbols * symbols; pair++)
    if (counts[pair] > counts[best])
      best = pair;
  return best;
}

static int substitute(int length, int symbol) {
  int kept = 0;
  for (int i = 0; i < length; i++) {
    if (i + 1 < length && work[i] == rules[symbol][0] && work[i + 1] == rules[symbol][1]) {
      work[kept++] = symbol;
      i++;
    } else {
      work[kept++] = work[i];
    }
  }
  return kept;
}

KERNEL int shorten(void) {
  memcpy(work, original, Length);
  int length = Length;
  for (int symbol = Letters; symbol < Symbols; symbol++) {
    const int pair = commonestPair(length, symbol);
    rules[symbol][0] = pair / symbol;
    rules[symbol][1] = pair % symbol;
    length = substitute(length, symbol);
  }
  return length;
}

static uint8_t *expand(uint8_t *out, int symbol) {
  if (symbol >= Letters)
    return expand(expand(out, rules[symbol][0]), rules[symbol][1]);
  *out = symbol;
  return out + 1;
}

static void compose(void) {
  uint32_t syllables[Syllables];
  for (int s = 0; s < Syllables; s++)
    syllables[s] = randomBits();
  for (int i = 0; i < Length; i += 4) {
    const uint32_t syllable = syllables[randomBelow(Syllables)];
    for (int letter = 0; letter < 4; letter++)
      original[i + letter] = (syllable >> 8 * letter) % Letters;
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    compose();
    const int length = shorten();
    uint8_t *out = expanded;
    for (int i = 0; i < length; i++)
      out = expand(out, work[i]);
    correct &= length < Length && out == expanded + Length && !memcmp(original, expanded, Length);
    mixBytes(work, length);
  }
  return finish(correct);
}
