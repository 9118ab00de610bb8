// The maximum flow through a layered network by Dinic's method: breadth-first levels and recursive
// augmentation over linked lists of arcs, with branches that depend on the data.
#include "corpus.h"

enum { Layers = 12, Breadth = 60, Fan = 4, Source = Layers * Breadth, Sink, Nodes };
enum { Arcs = 2 * Fan * Nodes, None = -1, Plenty = 1000, Rounds = 16 };

/// Arc i ^ 1 is the reverse of arc i.
typedef struct {
  int to, next, spare;
} Arc;

static Arc arcs[Arcs];
static int arcCount, firstArc[Nodes], untried[Nodes], level[Nodes];

static void addPipe(int from, int to, int capacity) {
  arcs[arcCount] = (Arc){to, firstArc[from], capacity};
  firstArc[from] = arcCount++;
  arcs[arcCount] = (Arc){from, firstArc[to], 0};
  firstArc[to] = arcCount++;
}

static bool findLevels(void) {
  int queue[Nodes], queued = 0;
  for (int node = 0; node < Nodes; node++)
    level[node] = None;
  level[Source] = 0;
  queue[queued++] = Source;
  for (int done = 0; done < queued; done++)
    for (int a = firstArc[queue[done]]; a != None; a = arcs[a].next)
      if (arcs[a].spare > 0 && level[arcs[a].to] == None) {
        level[arcs[a].to] = level[queue[done]] + 1;
        queue[queued++] = arcs[a].to;
      }
  return level[Sink] != None;
}

static int push(int node, int offered) {
  if (node == Sink)
    return offered;
  for (; untried[node] != None; untried[node] = arcs[untried[node]].next) {
    Arc *arc = &arcs[untried[node]];
    if (arc->spare == 0 || level[arc->to] != level[node] + 1)
      continue;
    const int taken = push(arc->to, offered < arc->spare ? offered : arc->spare);
    if (taken > 0) {
      arc->spare -= taken;
      arcs[untried[node] ^ 1].spare += taken;
      return taken;
    }
  }
  return 0;
}

KERNEL int maximise(void) {
  int flow = 0;
  while (findLevels()) {
    memcpy(untried, firstArc, sizeof untried);
    for (int taken = push(Source, Plenty); taken > 0; taken = push(Source, Plenty))
      flow += taken;
  }
  return flow;
}

static void buildNetwork(void) {
  arcCount = 0;
  for (int node = 0; node < Nodes; node++)
    firstArc[node] = None;
  for (int i = 0; i < Breadth; i++) {
    addPipe(Source, i, Plenty);
    addPipe(Source - 1 - i, Sink, Plenty);
  }
  for (int node = 0; node < Source - Breadth; node++)
    for (int i = 0; i < Fan; i++) {
      const int to = (node / Breadth + 1) * Breadth + randomBelow(Breadth);
      addPipe(node, to, 1 + randomBelow(50));
    }
}

/// The capacity that leaves the nodes still reachable. Only a maximum flow equals a cut.
static int cutCapacity(void) {
  int capacity = 0;
  for (int a = 0; a < arcCount; a += 2)
    if (level[arcs[a + 1].to] != None && level[arcs[a].to] == None)
      capacity += arcs[a].spare + arcs[a + 1].spare;
  return capacity;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    buildNetwork();
    const int flow = maximise();
    correct &= flow == cutCapacity();
    mix(flow);
  }
  return finish(correct);
}
