// Scores sparse float vectors against a query by merging their sorted index lists. Which list
// advances is unpredictable, so the inner loop wants selects.
#include "corpus.h"

enum { Documents = 700, MostTerms = 96, Vocabulary = 1200, Rounds = 30 };

typedef struct {
  int size;
  uint16_t term[MostTerms];
  float weight[MostTerms];
} Vector;

static Vector documents[Documents];
static float scores[Documents];

static float overlap(const Vector *a, const Vector *b) {
  float sum = 0;
  int i = 0, j = 0;
  while (i < a->size && j < b->size) {
    if (a->term[i] == b->term[j])
      sum += a->weight[i++] * b->weight[j++];
    else if (a->term[i] < b->term[j])
      i++;
    else
      j++;
  }
  return sum;
}

KERNEL void scoreAll(const Vector *query) {
  for (int d = 0; d < Documents; d++)
    scores[d] = overlap(query, &documents[d]);
}

static void invent(Vector *vector) {
  vector->size = 0;
  for (int term = randomBelow(30); term < Vocabulary && vector->size < MostTerms;
       term += 1 + randomBelow(30)) {
    vector->term[vector->size] = term;
    vector->weight[vector->size++] = randomSigned();
  }
}

static double overlapSlowly(const Vector *a, const Vector *b) {
  double sum = 0;
  for (int i = 0; i < a->size; i++)
    for (int j = 0; j < b->size; j++)
      if (a->term[i] == b->term[j])
        sum += a->weight[i] * b->weight[j];
  return sum;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int d = 0; d < Documents; d++)
    invent(&documents[d]);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    Vector query;
    invent(&query);
    scoreAll(&query);
    const int sample = randomBelow(Documents);
    correct &= within(scores[sample], overlapSlowly(&query, &documents[sample]), 1e-3);
    mixBytes(scores, sizeof scores);
  }
  return finish(correct);
}
