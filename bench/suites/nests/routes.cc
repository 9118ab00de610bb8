#include "common.h"

void relax(const Table<float> &costs, const std::vector<float> &before, std::vector<float> &after,
           std::vector<int> &previous) {
  for (size_t to = 0; to < after.size(); ++to) {
    after[to] = INFINITY;
    for (size_t from = 0; from < before.size(); ++from)
      if (before[from] + costs[from][to] < after[to]) {
        after[to] = before[from] + costs[from][to];
        previous[to] = from;
      }
  }
}

void run(int more) {
  const auto costs = randomTable<float>(300 + more, 300 + more);
  auto before = randomVector<float>(costs.size()), after = before;
  std::vector<int> previous(costs.size());
  for (int hop = 0; hop < 600; ++hop) {
    relax(costs, before, after, previous);
    before.swap(after);
    keep(previous);
  }
}
