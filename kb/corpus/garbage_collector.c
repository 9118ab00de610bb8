// A mark-and-sweep heap under a program that keeps rebuilding parts of some trees: a small
// application with a free list, recursion and pointers scattered beyond the second-level cache.
#include "corpus.h"

enum { Cells = 40000, Trees = 64, Depth = 7, PatchDepth = 3, Rounds = 110000 };
enum { TreeCells = (2 << Depth) - 1, PatchCells = (2 << PatchDepth) - 1 };

typedef struct Cell {
  struct Cell *child[2];
  uint64_t weight;
  bool marked;
} Cell;

static Cell heap[Cells], *roots[Trees], *freeList;
static int freeCount;
static bool collectedExactly = true;

static void mark(void) {
  Cell *pending[Trees + Depth + 1];
  int count = 0;
  for (int tree = 0; tree < Trees; tree++)
    if (roots[tree])
      pending[count++] = roots[tree];
  while (count > 0) {
    Cell *cell = pending[--count];
    cell->marked = true;
    for (int side = 0; side < 2; side++)
      if (cell->child[side] && !cell->child[side]->marked)
        pending[count++] = cell->child[side];
  }
}

static void sweep(void) {
  freeList = NULL;
  freeCount = 0;
  for (Cell *cell = heap; cell < heap + Cells; cell++) {
    if (!cell->marked) {
      cell->child[0] = freeList;
      freeList = cell;
      freeCount++;
    }
    cell->marked = false;
  }
}

/// Collects only here, when every cell in use can be reached from the roots.
static void reserve(int cells) {
  if (freeCount >= cells)
    return;
  mark();
  sweep();
  collectedExactly &= freeCount == Cells - Trees * TreeCells;
}

/// A full tree whose leaves share the weight unevenly.
static Cell *grow(int depth, uint64_t weight) {
  Cell *cell = freeList;
  freeList = cell->child[0];
  freeCount--;
  cell->weight = weight;
  cell->child[0] = depth > 0 ? grow(depth - 1, weight / 3) : NULL;
  cell->child[1] = depth > 0 ? grow(depth - 1, weight - weight / 3) : NULL;
  return cell;
}

static uint64_t weigh(const Cell *cell) {
  return cell->child[0] ? weigh(cell->child[0]) + weigh(cell->child[1]) : cell->weight;
}

KERNEL uint64_t replacePatch(uint32_t path) {
  reserve(PatchCells);
  Cell **link = &roots[path % Trees];
  path /= Trees;
  for (int depth = Depth; depth > PatchDepth; depth--, path /= 2)
    link = &(*link)->child[path % 2];
  *link = grow(PatchDepth, weigh(*link));
  return (*link)->weight;
}

int main(int argc, char **argv) {
  start(argc, argv);
  uint64_t weights[Trees];
  sweep();
  for (int tree = 0; tree < Trees; tree++) {
    weights[tree] = randomBits();
    roots[tree] = grow(Depth, weights[tree]);
  }
  for (int round = 0; round < Rounds; round++)
    mix(replacePatch(randomBits()));
  bool correct = collectedExactly;
  for (int tree = 0; tree < Trees; tree++)
    correct &= weigh(roots[tree]) == weights[tree];
  return finish(correct);
}
