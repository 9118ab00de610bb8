#include "common.h"

int closest(const Table<double> &examples, const std::vector<double> &query) {
  int best = -1;
  double least = INFINITY;
  for (size_t i = 0; i < examples.size(); ++i) {
    double distance = 0;
    for (size_t d = 0; d < query.size(); ++d)
      distance += std::abs(examples[i][d] - query[d]);
    if (distance < least) {
      least = distance;
      best = i;
    }
  }
  return best;
}

void run(int more) {
  const auto examples = randomTable<double>(900 + more, 100);
  for (const auto &query : randomTable<double>(800, 100))
    keep(closest(examples, query));
}
