#include "common.h"

double diffuse(const Table<double> &now, Table<double> &next) {
  double change = 0;
  for (size_t i = 1; i + 1 < now.size(); ++i)
    for (size_t j = 1; j + 1 < now[i].size(); ++j) {
      next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
      change = std::max(change, std::abs(next[i][j] - now[i][j]));
    }
  return change;
}

void run(int more) {
  auto now = randomTable<double>(150 + more, 150 + more), next = now;
  for (int step = 0; step < 1800; ++step) {
    keep(diffuse(now, next));
    now.swap(next);
  }
  keep(now);
}
