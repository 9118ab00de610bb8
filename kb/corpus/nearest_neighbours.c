// Finds nearest points with a tree that halves space along each axis in turn: recursion pruned by
// unpredictable float comparisons, and short scans at the leaves.
#include "corpus.h"

enum { Points = 4000, Axes = 3, LeafSize = 8, Depth = 12, Queries = 500, Rounds = 100 };

typedef struct {
  float at[Axes];
} Point;

/// The children of node n are 2n and 2n + 1.
typedef struct {
  int begin, end;
  float split;
  bool leaf;
} Node;

static Point points[Points], queries[Queries];
static Node tree[2 << Depth];
static float nearest[Queries];

static void build(int n, int depth, int begin, int end) {
  tree[n] = (Node){begin, end, 0, end - begin <= LeafSize || depth == Depth};
  if (tree[n].leaf)
    return;
  const int axis = depth % Axes;
  for (int i = begin; i < end; i++)
    tree[n].split += points[i].at[axis] / (end - begin);
  int middle = begin;
  for (int i = begin; i < end; i++)
    if (points[i].at[axis] < tree[n].split) {
      const Point kept = points[i];
      points[i] = points[middle];
      points[middle++] = kept;
    }
  build(2 * n, depth + 1, begin, middle);
  build(2 * n + 1, depth + 1, middle, end);
}

/// Distances are squared throughout.
static float scan(const Point *query, int begin, int end, float best) {
  for (int i = begin; i < end; i++) {
    float distance = 0;
    for (int axis = 0; axis < Axes; axis++)
      distance += (points[i].at[axis] - query->at[axis]) * (points[i].at[axis] - query->at[axis]);
    if (distance < best)
      best = distance;
  }
  return best;
}

static float descend(const Point *query, int n, int axis, float best) {
  if (tree[n].leaf)
    return scan(query, tree[n].begin, tree[n].end, best);
  const float beyond = query->at[axis] - tree[n].split;
  const int closer = 2 * n + (beyond >= 0), nextAxis = (axis + 1) % Axes;
  best = descend(query, closer, nextAxis, best);
  return beyond * beyond < best ? descend(query, closer ^ 1, nextAxis, best) : best;
}

KERNEL void answerAll(void) {
  for (int q = 0; q < Queries; q++)
    nearest[q] = descend(&queries[q], 1, 0, 100);
}

static void scatter(Point *out, int count) {
  for (int i = 0; i < count; i++)
    for (int axis = 0; axis < Axes; axis++)
      out[i].at[axis] = randomSigned();
}

int main(int argc, char **argv) {
  start(argc, argv);
  scatter(points, Points);
  build(1, 0, 0, Points);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    scatter(queries, Queries);
    answerAll();
    correct &= within(nearest[0], scan(queries, 0, Points, 100), 1e-6);
    mixBytes(nearest, sizeof nearest);
  }
  return finish(correct);
}
