// A stable bottom-up merge sort of records, with insertion sort for the first short runs.
#include "corpus.h"

enum { Count = 1 << 15, Run = 8, Rounds = 18 };

typedef struct {
  int key, arrival;
} Record;

static Record records[Count], spare[Count];

static void insertionSort(Record *run) {
  for (int i = 1; i < Run; i++) {
    const Record moving = run[i];
    int slot = i;
    for (; slot > 0 && run[slot - 1].key > moving.key; slot--)
      run[slot] = run[slot - 1];
    run[slot] = moving;
  }
}

static void merge(Record *out, const Record *left, int width) {
  const Record *right = left + width, *leftEnd = right, *rightEnd = right + width;
  while (left < leftEnd && right < rightEnd)
    *out++ = right->key < left->key ? *right++ : *left++;
  while (left < leftEnd)
    *out++ = *left++;
  while (right < rightEnd)
    *out++ = *right++;
}

/// Returns whichever of the two buffers holds the result.
KERNEL Record *sort(Record *from, Record *to) {
  for (int at = 0; at < Count; at += Run)
    insertionSort(from + at);
  for (int width = Run; width < Count; width *= 2) {
    for (int at = 0; at < Count; at += 2 * width)
      merge(to + at, from + at, width);
    Record *const merged = to;
    to = from;
    from = merged;
  }
  return from;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int i = 0; i < Count; i++)
      records[i] = (Record){randomBelow(Count), i};
    const Record *sorted = sort(records, spare);
    for (int i = 1; i < Count; i++) {
      const Record a = sorted[i - 1], b = sorted[i];
      correct &= (int64_t)a.key * Count + a.arrival < (int64_t)b.key * Count + b.arrival;
    }
    mixBytes(sorted, sizeof records);
  }
  return finish(correct);
}
