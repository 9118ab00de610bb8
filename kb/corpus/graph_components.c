// Counts the components of a graph whose edges fail at random, by flooding and by union-find.
#include "corpus.h"

enum { Vertices = 10000, Edges = 20000, Rounds = 40 };

// Edge e is the two arcs 2e and 2e + 1, so arc ^ 1 leads the other way.
static int target[2 * Edges], nextArc[2 * Edges], firstArc[Vertices];
static int strength[Edges];

KERNEL int countByFlooding(int load) {
  static int queue[Vertices];
  bool seen[Vertices] = {false};
  int components = 0;
  for (int root = 0; root < Vertices; root++) {
    if (seen[root])
      continue;
    components++;
    seen[root] = true;
    queue[0] = root;
    for (int head = 0, tail = 1; head < tail; head++)
      for (int arc = firstArc[queue[head]]; arc >= 0; arc = nextArc[arc])
        if (strength[arc / 2] >= load && !seen[target[arc]]) {
          seen[target[arc]] = true;
          queue[tail++] = target[arc];
        }
  }
  return components;
}

static int leader(int *parent, int vertex) {
  while (parent[vertex] != vertex) {
    parent[vertex] = parent[parent[vertex]];
    vertex = parent[vertex];
  }
  return vertex;
}

KERNEL int countByMerging(int load) {
  static int parent[Vertices];
  for (int vertex = 0; vertex < Vertices; vertex++)
    parent[vertex] = vertex;
  int components = Vertices;
  for (int arc = 0; arc < 2 * Edges; arc += 2) {
    if (strength[arc / 2] < load)
      continue;
    const int a = leader(parent, target[arc]), b = leader(parent, target[arc ^ 1]);
    parent[a] = b;
    components -= a != b;
  }
  return components;
}

int main(int argc, char **argv) {
  start(argc, argv);
  memset(firstArc, -1, sizeof firstArc);
  for (int arc = 0; arc < 2 * Edges; arc++) {
    const int from = target[arc ^ 1] = randomBelow(Vertices);
    nextArc[arc] = firstArc[from];
    firstArc[from] = arc;
  }
  for (int edge = 0; edge < Edges; edge++)
    strength[edge] = randomBelow(Rounds);

  bool correct = true;
  for (int load = 0; load < Rounds; load++) {
    const int components = countByFlooding(load);
    correct &= components == countByMerging(load);
    mix(components);
  }
  return finish(correct);
}
