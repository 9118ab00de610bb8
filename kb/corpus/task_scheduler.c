// Schedules a graph of dependent tasks on a few workers, longest remaining path first: a small
// application that inverts the graph, ranks its tasks and runs two binary heaps.
#include "corpus.h"

enum { Tasks = 4000, Needs = 3, Roots = 100, Workers = 24, Rounds = 26 };

typedef struct {
  int key, task;
} Item;

typedef struct {
  int size;
  Item items[Tasks];
} Heap;

static int duration[Tasks], needs[Tasks][Needs], begins[Tasks], remaining[Tasks], waiting[Tasks];
static int firstUser[Tasks + 1], users[Tasks * Needs];
static Heap ready, running;

static void push(Heap *heap, Item item) {
  int hole = heap->size++;
  for (; hole > 0 && item.key < heap->items[(hole - 1) / 2].key; hole = (hole - 1) / 2)
    heap->items[hole] = heap->items[(hole - 1) / 2];
  heap->items[hole] = item;
}

static Item pop(Heap *heap) {
  const Item least = heap->items[0], last = heap->items[--heap->size];
  int hole = 0;
  for (int child = 1; child < heap->size; hole = child, child = 2 * child + 1) {
    if (child + 1 < heap->size && heap->items[child + 1].key < heap->items[child].key)
      child++;
    if (last.key <= heap->items[child].key)
      break;
    heap->items[hole] = heap->items[child];
  }
  heap->items[hole] = last;
  return least;
}

static void findUsers(void) {
  memset(firstUser, 0, sizeof firstUser);
  for (int task = Roots; task < Tasks; task++)
    for (int k = 0; k < Needs; k++)
      firstUser[needs[task][k]]++;
  for (int task = 0; task < Tasks; task++)
    firstUser[task + 1] += firstUser[task];
  for (int task = Roots; task < Tasks; task++)
    for (int k = 0; k < Needs; k++)
      users[--firstUser[needs[task][k]]] = task;
}

/// A task needs only tasks with lower numbers.
static void rankTasks(void) {
  for (int task = Tasks - 1; task >= 0; task--) {
    int longest = 0;
    for (int u = firstUser[task]; u < firstUser[task + 1]; u++)
      if (remaining[users[u]] > longest)
        longest = remaining[users[u]];
    remaining[task] = duration[task] + longest;
    waiting[task] = task < Roots ? 0 : Needs;
  }
}

static void release(int task) {
  for (int u = firstUser[task]; u < firstUser[task + 1]; u++)
    if (--waiting[users[u]] == 0)
      push(&ready, (Item){-remaining[users[u]], users[u]});
}

/// Returns the time at which the last task ends.
KERNEL int schedule(void) {
  findUsers();
  rankTasks();
  for (int task = 0; task < Roots; task++)
    push(&ready, (Item){-remaining[task], task});
  int now = 0;
  while (ready.size + running.size > 0) {
    while (ready.size > 0 && running.size < Workers) {
      const int task = pop(&ready).task;
      begins[task] = now;
      push(&running, (Item){now + duration[task], task});
    }
    const Item ended = pop(&running);
    now = ended.key;
    release(ended.task);
  }
  return now;
}

static bool isFeasible(int end) {
  bool feasible = true;
  int work = 0;
  for (int task = 0; task < Tasks; task++) {
    work += duration[task];
    feasible &= begins[task] + remaining[task] <= end;
    for (int k = 0; k < Needs && task >= Roots; k++)
      feasible &= begins[task] >= begins[needs[task][k]] + duration[needs[task][k]];
  }
  return feasible && work <= end * Workers;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int task = 0; task < Tasks; task++) {
      duration[task] = 1 + randomBelow(1000);
      for (int k = 0; k < Needs; k++)
        needs[task][k] = randomBelow(task);
    }
    correct &= isFeasible(schedule());
    mixBytes(begins, sizeof begins);
  }
  return finish(correct);
}
