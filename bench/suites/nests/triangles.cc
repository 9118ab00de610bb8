#include "common.h"

long countTriangles(const Table<int> &adjacent) {
  long count = 0;
  for (size_t a = 0; a < adjacent.size(); ++a)
    for (size_t b = a + 1; b < adjacent.size(); ++b)
      for (size_t c = b + 1; c < adjacent.size(); ++c)
        if (adjacent[a][b] && adjacent[b][c] && adjacent[a][c])
          ++count;
  return count;
}

void run(int more) {
  keep(countTriangles(randomTable<int>(520 + more, 520 + more, 2)));
}
