// Finds the topics of a made-up collection of documents, by factorising its table of word counts
// into topics per document and words per topic.
#include "matrix.h"
#include "nmf.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { Words = 256, Topics = 64, WordsPerDocument = 100, Rounds = 12, MostDocuments = 1000000 };

/// The same numbers on every system, which rand() does not give.
static long randomBelow(long limit) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1;
  return (long)(state >> 33) % limit;
}

/// Each document is about two topics, and each topic has a few words of its own.
static void writeDocuments(long documents, float counts[documents][Words]) {
  const long wordsPerTopic = Words / Topics;
  for (long document = 0; document < documents; document++) {
    const long first = randomBelow(Topics);
    const long second = randomBelow(Topics);
    for (int word = 0; word < WordsPerDocument; word++) {
      const long topic = word % 3 ? first : second;
      counts[document][topic * wordsPerTopic + randomBelow(wordsPerTopic)]++;
    }
  }
}

static void guess(long rows, long columns, float factor[rows][columns]) {
  for (long i = 0; i < rows; i++)
    for (long j = 0; j < columns; j++)
      factor[i][j] = (float)(1 + randomBelow(100)) / 100;
}

int main(int argc, char **argv) {
  char *rest = "";
  const long documents = argc > 1 ? strtol(argv[1], &rest, 10) : 250;
  if (argc > 2 || *rest || documents < 1 || documents > MostDocuments) {
    fprintf(stderr, "usage: topics [DOCUMENTS], from 1 to %d\n", MostDocuments);
    return 2;
  }

  float (*counts)[Words] = matrixCreate(documents, Words);
  float (*topicsOf)[Topics] = matrixCreate(documents, Topics);
  float (*wordsOf)[Words] = matrixCreate(Topics, Words);
  writeDocuments(documents, counts);
  guess(documents, Topics, topicsOf);
  guess(Topics, Words, wordsOf);

  printf("%ld documents, %d words, %d topics\n", documents, Words, Topics);
  for (int round = 1; round <= Rounds; round++) {
    nmfImprove(documents, Words, Topics, counts, topicsOf, wordsOf);
    if (round % 4 == 0)
      printf("round %2d: error %.6f\n", round,
             nmfError(documents, Words, Topics, counts, topicsOf, wordsOf));
  }
  printf("hash of the factors: %016" PRIx64 " %016" PRIx64 "\n",
         matrixHash(documents, Topics, topicsOf), matrixHash(Topics, Words, wordsOf));

  free(counts);
  free(topicsOf);
  free(wordsOf);
  return 0;
}
