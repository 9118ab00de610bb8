// Builds a concordance of a text: a small application that splits words, folds their case, hashes
// them into a chained table that grows, and links each occurrence to the previous one.
#include "corpus.h"

enum { Words = 40000, Vocabulary = 6000, Longest = 10, MostBuckets = 8192, Rounds = 8 };

typedef struct Entry {
  struct Entry *next;
  uint32_t hash;
  int length, latest;
  char spelling[Longest];
} Entry;

static char text[Words * (Longest + 1) + 1];
static Entry entries[Vocabulary], *buckets[MostBuckets];
static int entryCount, bucketCount, previous[Words], uses[Vocabulary];

static bool isLetter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static int readWord(const char **cursor, char *word) {
  while (**cursor && !isLetter(**cursor))
    ++*cursor;
  int length = 0;
  for (; isLetter(**cursor); ++*cursor)
    word[length++] = **cursor < 'a' ? **cursor + ('a' - 'A') : **cursor;
  return length;
}

static uint32_t hashOf(const char *word, int length) {
  uint32_t hash = length;
  for (int i = 0; i < length; i++)
    hash = hash * 131 + (unsigned char)word[i];
  return hash ^ hash >> 13;
}

static void attach(Entry *entry) {
  entry->next = buckets[entry->hash % bucketCount];
  buckets[entry->hash % bucketCount] = entry;
}

static void resize(int count) {
  bucketCount = count;
  for (int i = 0; i < count; i++)
    buckets[i] = NULL;
  for (int i = 0; i < entryCount; i++)
    attach(&entries[i]);
}

static Entry *intern(const char *word, int length) {
  const uint32_t hash = hashOf(word, length);
  for (Entry *entry = buckets[hash % bucketCount]; entry; entry = entry->next)
    if (entry->hash == hash && entry->length == length && !memcmp(entry->spelling, word, length))
      return entry;
  if (entryCount == bucketCount)
    resize(2 * bucketCount + 1);
  Entry *entry = &entries[entryCount++];
  *entry = (Entry){.hash = hash, .length = length, .latest = -1};
  memcpy(entry->spelling, word, length);
  attach(entry);
  return entry;
}

KERNEL void buildIndex(void) {
  entryCount = 0;
  resize(15);
  const char *cursor = text;
  char word[Longest];
  for (int place = 0, length; (length = readWord(&cursor, word)) > 0; place++) {
    Entry *entry = intern(word, length);
    previous[place] = entry->latest;
    entry->latest = place;
  }
}

static int occurrences(const Entry *entry) {
  int count = 0;
  for (int place = entry->latest; place >= 0; place = previous[place])
    count++;
  return count;
}

/// The first three letters tell the words apart.
static int spell(char *word, int id) {
  const int length = 3 + id % (Longest - 2);
  for (int i = 0, rest = id; i < length; i++, rest /= 26)
    word[i] = (char)('a' + (rest + 7 * i) % 26);
  return length;
}

int main(int argc, char **argv) {
  start(argc, argv);
  char *out = text, word[Longest];
  for (int i = 0; i < Words; i++) {
    const int id = randomBelow(1 + randomBelow(1 + randomBelow(Vocabulary)));
    const int length = spell(out, id);
    *out -= randomBelow(8) == 0 ? 'a' - 'A' : 0;
    out += length;
    *out++ = "     ,.\n"[randomBelow(8)];
    uses[id]++;
  }
  for (int round = 0; round < Rounds; round++) {
    buildIndex();
    mix(occurrences(&entries[round]));
  }
  bool correct = true;
  for (int id = 0; id < Vocabulary; id += 7)
    correct &= occurrences(intern(word, spell(word, id))) == uses[id];
  return finish(correct);
}
