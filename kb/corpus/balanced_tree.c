// An AVL tree with subtree sizes under random insertions, removals and rank queries: recursion over
// pointers in several small functions, with an unpredictable turn at every node.
#include "corpus.h"

enum { Keys = 8192, Rounds = 63000 };

typedef struct Node {
  struct Node *child[2];
  int key, height, size;
} Node;

static Node nodes[Keys], *root;
static bool present[Keys];

static int heightOf(const Node *node) {
  return node ? node->height : 0;
}

static int sizeOf(const Node *node) {
  return node ? node->size : 0;
}

static Node *refresh(Node *node) {
  const int left = heightOf(node->child[0]), right = heightOf(node->child[1]);
  node->height = 1 + (left > right ? left : right);
  node->size = 1 + sizeOf(node->child[0]) + sizeOf(node->child[1]);
  return node;
}

static Node *lift(Node *node, int side) {
  Node *child = node->child[side];
  node->child[side] = child->child[!side];
  child->child[!side] = refresh(node);
  return refresh(child);
}

static Node *rebalance(Node *node) {
  const int lean = heightOf(node->child[1]) - heightOf(node->child[0]), side = lean > 0;
  if (abs(lean) < 2)
    return refresh(node);
  Node *tall = node->child[side];
  if (heightOf(tall->child[!side]) > heightOf(tall->child[side]))
    node->child[side] = lift(tall, !side);
  return lift(node, side);
}

static Node *insert(Node *node, int key) {
  if (!node) {
    nodes[key] = (Node){.key = key, .height = 1, .size = 1};
    return &nodes[key];
  }
  if (key < node->key)
    node->child[0] = insert(node->child[0], key);
  else
    node->child[1] = insert(node->child[1], key);
  return rebalance(node);
}

static Node *erase(Node *node, int key) {
  if (key != node->key) {
    const int side = key > node->key;
    node->child[side] = erase(node->child[side], key);
    return rebalance(node);
  }
  if (!node->child[1])
    return node->child[0];
  Node *heir = node->child[1];
  while (heir->child[0])
    heir = heir->child[0];
  heir->child[1] = erase(node->child[1], heir->key);
  heir->child[0] = node->child[0];
  return rebalance(heir);
}

KERNEL void toggle(int key) {
  root = present[key] ? erase(root, key) : insert(root, key);
  present[key] = !present[key];
}

KERNEL int countBelow(int key) {
  int count = 0;
  for (const Node *node = root; node;) {
    if (node->key < key) {
      count += 1 + sizeOf(node->child[0]);
      node = node->child[1];
    } else {
      node = node->child[0];
    }
  }
  return count;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int round = 0; round < Rounds; round++) {
    toggle(randomBelow(Keys));
    mix(countBelow(randomBelow(Keys)));
  }
  bool correct = heightOf(root) <= 18;
  for (int key = 0, below = 0; key < Keys; key++) {
    correct &= countBelow(key) == below;
    below += present[key];
  }
  return finish(correct);
}
