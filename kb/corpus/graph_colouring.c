// Counts the four-colourings of small random graphs by recursive backtracking.
#include "corpus.h"

enum { Vertices = 16, Colours = 4, Relabellings = 4 * 3 * 2, Rounds = 70 };

/// One bit for each earlier vertex that is a neighbour.
static uint32_t neighbours[Vertices];

KERNEL uint64_t countFrom(int vertex, uint32_t painted[Colours]) {
  if (vertex == Vertices)
    return 1;
  uint64_t count = 0;
  for (int colour = 0; colour < Colours; colour++) {
    if (painted[colour] & neighbours[vertex])
      continue;
    painted[colour] |= 1U << vertex;
    count += countFrom(vertex + 1, painted);
    painted[colour] &= ~(1U << vertex);
  }
  return count;
}

/// A triangle, then vertices with at most three earlier neighbours, so a colour is always free.
static void makeGraph(void) {
  neighbours[1] = 1;
  neighbours[2] = 3;
  for (int vertex = 3; vertex < Vertices; vertex++) {
    neighbours[vertex] = 0;
    for (int edge = 0; edge < Colours - 1; edge++)
      neighbours[vertex] |= 1U << randomBelow(vertex);
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    makeGraph();
    uint32_t painted[Colours] = {0};
    const uint64_t count = countFrom(0, painted);
    // Every way to paint the triangle has the same number of completions.
    correct &= count > 0 && count % Relabellings == 0;
    mix(count);
  }
  return finish(correct);
}
