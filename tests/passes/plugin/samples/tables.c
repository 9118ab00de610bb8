// Table lookups whose keys end right before a page that cannot be read.
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { Bytes = 8192 };
unsigned table[1 << 20], scramble[256], few[64];
#define KEPT __attribute__((noinline)) unsigned

KEPT multiplied(const unsigned char *text, long at) {
  unsigned word;
  memcpy(&word, text + at, sizeof word);
  return table[word * 2654435761u >> 12]++;
}
KEPT scrambled(const unsigned char *text, long at, unsigned mask) {
  return table[(scramble[text[at]] ^ text[at + 1]) & mask]++;
}
KEPT divided(const unsigned *keys, long at, unsigned size) { return table[keys[at] % size]++; }
KEPT indexed(const unsigned *from, const unsigned *end) {
  unsigned sum = 0;
  while (from != end) sum = 3 * sum + table[*from++ >> 12];
  return sum;
}
// No place of these is worth a prefetch, or can be known ahead.
KEPT small(const unsigned *keys, long at) { return few[keys[at] * 2654435761u >> 26]++; }
KEPT chained(const unsigned *keys, const unsigned *next, long at) { return table[next[keys[at] & 15] >> 12]; }
struct Cursor { unsigned at; };
KEPT field(const struct Cursor *cursor) { return table[cursor->at * 2654435761u >> 12]; }

int main(void) {
  unsigned char *text = mmap(0, Bytes + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mprotect(text + Bytes, 4096, PROT_NONE)) return 1;
  const unsigned *words = (const unsigned *)text;
  unsigned sum = 1;
  for (int i = 0; i < Bytes; ++i) text[i] = (scramble[i & 255] = sum = sum * 69069 + 1) >> 29;
  for (long at = 0; at <= Bytes - 4; ++at)
    sum = 3 * sum + multiplied(text, at) + scrambled(text, at + 2, 0xfffff - (sum & 1)) +
          divided(words, at / 4, 999983 - (sum & 1));
  printf("%u\n", sum + indexed(words, words + Bytes / 4));
}
