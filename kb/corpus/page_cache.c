// A write-back cache that evicts the least recently used page: a small application that chases
// hash chains, splices a doubly linked list and reaches its store through callbacks.
#include "corpus.h"

enum { Pages = 8192, Words = 8, Frames = 1024, Chains = 509, Batch = 1000, Rounds = 480 };

typedef struct Frame {
  struct Frame *newer, *older, *chained;
  int page;
  bool dirty;
  uint32_t data[Words];
} Frame;

typedef struct {
  void (*fetch)(int page, uint32_t *data);
  void (*save)(int page, const uint32_t *data);
} Store;

static uint32_t disk[Pages][Words], expected[Pages][Words];
static Frame frames[Frames], *chains[Chains];
/// Closes the list into a ring: the newest frame is older than it, and the oldest newer.
static Frame anchor = {.newer = &anchor, .older = &anchor};

static void fetchScrambled(int page, uint32_t *data) {
  for (int i = 0; i < Words; i++)
    data[i] = disk[page][i] * 0xaaaaaaabU;
}

static void saveScrambled(int page, const uint32_t *data) {
  for (int i = 0; i < Words; i++)
    disk[page][i] = data[i] * 3;
}

static Store scrambledDisk = {fetchScrambled, saveScrambled};
static const Store *volatile mounted = &scrambledDisk;

static void makeNewest(Frame *frame) {
  if (frame->newer) {
    frame->newer->older = frame->older;
    frame->older->newer = frame->newer;
  }
  frame->newer = &anchor;
  frame->older = anchor.older;
  anchor.older->newer = frame;
  anchor.older = frame;
}

/// The link that points to the page's frame, or the null one at the end of its chain.
static Frame **linkTo(int page) {
  Frame **link = &chains[page % Chains];
  while (*link && (*link)->page != page)
    link = &(*link)->chained;
  return link;
}

static void load(const Store *store, Frame *frame, int page) {
  frame->page = page;
  frame->dirty = false;
  frame->chained = chains[page % Chains];
  chains[page % Chains] = frame;
  store->fetch(page, frame->data);
}

static Frame *evict(const Store *store) {
  Frame *oldest = anchor.newer;
  if (oldest->dirty)
    store->save(oldest->page, oldest->data);
  *linkTo(oldest->page) = oldest->chained;
  return oldest;
}

static Frame *pin(const Store *store, int page) {
  Frame *frame = *linkTo(page);
  if (!frame) {
    frame = evict(store);
    load(store, frame, page);
  }
  makeNewest(frame);
  return frame;
}

/// Returns whether every read saw the latest write.
KERNEL bool serveBatch(const Store *store) {
  bool fresh = true;
  for (int request = 0; request < Batch; request++) {
    const int page = randomBelow(randomBelow(4) ? Frames / 2 : Pages), word = request % Words;
    Frame *frame = pin(store, page);
    fresh &= frame->data[word] == expected[page][word];
    if (request % 3 == 0) {
      frame->data[word] = expected[page][word] = randomBits();
      frame->dirty = true;
    }
  }
  return fresh;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int page = 0; page < Frames; page++) {
    load(mounted, &frames[page], page);
    makeNewest(&frames[page]);
  }
  bool correct = true;
  for (int round = 0; round < Rounds; round++)
    correct &= serveBatch(mounted);
  mixBytes(disk, sizeof disk);
  return finish(correct);
}
