// Builds and searches a skip list whose nodes lie in arrival order, so each step chases a pointer.
#include "corpus.h"

enum { Count = 30000, Levels = 8, Searches = 120000 };

typedef struct Node {
  uint32_t key;
  struct Node *next[Levels];
} Node;

static Node head, pool[Count];

KERNEL void insert(Node *node, int height) {
  Node *before = &head;
  for (int level = Levels - 1; level >= 0; level--) {
    while (before->next[level] && before->next[level]->key < node->key)
      before = before->next[level];
    if (level < height) {
      node->next[level] = before->next[level];
      before->next[level] = node;
    }
  }
}

/// The first node whose key is at least `key`, if any.
KERNEL const Node *lowerBound(uint32_t key) {
  const Node *before = &head;
  for (int level = Levels - 1; level >= 0; level--)
    while (before->next[level] && before->next[level]->key < key)
      before = before->next[level];
  return before->next[0];
}

KERNEL bool isSortedAndComplete(void) {
  int count = 0;
  uint32_t last = 0;
  for (const Node *node = head.next[0]; node; node = node->next[0], count++) {
    if (node->key < last)
      return false;
    last = node->key;
    mix(last);
  }
  return count == Count;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int i = 0; i < Count; i++) {
    int height = 1;
    while (height < Levels && randomBelow(4) == 0)
      height++;
    pool[i].key = randomBits();
    insert(&pool[i], height);
  }

  bool correct = isSortedAndComplete();
  for (int search = 0; search < Searches; search++) {
    const uint32_t key = pool[randomBelow(Count)].key;
    const Node *found = lowerBound(key);
    correct &= found && found->key == key;
  }
  return finish(correct);
}
