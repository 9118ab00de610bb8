// Table lookups whose keys end right before a page that cannot be read.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { Bytes = 8192 };
unsigned table[1 << 20], scramble[256], few[64];
#define KEPT __attribute__((noinline)) unsigned
#define SUM(count, term) unsigned sum = 0; for (long at = 0; at < (count); ++at) sum = 3 * sum + (term); return sum;

static unsigned wordAt(const unsigned char *text) {
  unsigned word;
  memcpy(&word, text, sizeof word);
  return word;
}
KEPT multiplied(const unsigned char *text, long count) { SUM(count, table[wordAt(text + at) * 2654435761u >> 12]++) }
KEPT divided(const unsigned *keys, long count, unsigned size) { SUM(count, table[keys[at] % size]++) }
KEPT indexed(const unsigned *from, const unsigned *end) {
  unsigned sum = 0;
  while (from != end) sum = 3 * sum + table[*from++ >> 12];
  return sum;
}
// No place of these is worth a prefetch, or can be known ahead by a load that is sure to be safe.
KEPT small(const unsigned *keys, long count) { SUM(count, few[keys[at] * 2654435761u >> 26]++) }
KEPT scrambled(const unsigned char *text, long count) { SUM(count, table[scramble[text[at]] * 2654435761u >> 12]++) }
KEPT single(const unsigned *keys, long at) { return table[keys[at] * 2654435761u >> 12]++; }
KEPT sometimes(const unsigned *keys, const char *valid, long count) { SUM(count, valid[at] ? table[keys[at] * 2654435761u >> 12]++ : 0) }
KEPT untilZero(const unsigned *keys, long count) { SUM(count * !!keys[at], table[keys[at] * 2654435761u >> 12]++) }

static unsigned all(const unsigned char *text, long bytes) {
  const unsigned *words = (const unsigned *)text;
  return multiplied(text, bytes - 3) + divided(words, bytes / 4, 999983 - (text[0] & 1)) + indexed(words, words + bytes / 4);
}

int main(void) {
  unsigned char *text = mmap(0, Bytes + 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mprotect(text + Bytes, 4096, PROT_NONE)) return 1;
  unsigned sum = 1;
  for (int i = 0; i < Bytes; ++i) text[i] = (scramble[i & 255] = sum = sum * 69069 + 1) >> 24;
  // Valgrind knows where these end.
  for (long bytes = 4; bytes < 400; bytes += 12) {
    unsigned char *copy = memcpy(malloc(bytes), text, bytes);
    sum += all(copy, bytes);
    free(copy);
  }
  printf("%u\n", sum + all(text, Bytes));
}
