// Squared distances between two sets of points: a float nest whose sizes are known only at run
// time.
#include "corpus.h"

enum { Queries = 240, Points = 400, Dimensions = 96, Rounds = 6 };

static float distances[Queries][Points];

KERNEL void addDistances(int m, int n, int d, float sums[m][n], float from[m][d], float to[n][d]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < d; k++) {
        const float difference = from[i][k] - to[j][k];
        sums[i][j] += difference * difference;
      }
}

KERNEL int nearest(int n, const float row[n]) {
  int best = 0;
  for (int j = 1; j < n; j++)
    if (row[j] < row[best])
      best = j;
  return best;
}

int main(int argc, char **argv) {
  start(argc, argv);
  const int m = Queries - randomBelow(4), d = Dimensions - randomBelow(4);
  float queries[m][d], points[Points][d];
  for (int j = 0; j < Points; j++)
    for (int k = 0; k < d; k++)
      points[j][k] = (float)randomSigned();

  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    // Each query is a slightly moved point, which must come out as its nearest.
    int origin[Queries];
    for (int i = 0; i < m; i++) {
      origin[i] = randomBelow(Points);
      const float shift = (float)(randomSigned() / 10);
      for (int k = 0; k < d; k++)
        queries[i][k] = points[origin[i]][k] + shift;
    }
    memset(distances, 0, sizeof distances);
    addDistances(m, Points, d, distances, queries, points);
    for (int i = 0; i < m; i++)
      correct &= nearest(Points, distances[i]) == origin[i];
    mixBytes(distances, sizeof distances);
  }
  return finish(correct);
}
