#include "common.h"

void spread(const std::vector<int> &starts, const std::vector<int> &sources,
            const std::vector<float> &shares, std::vector<float> &ranks) {
  for (size_t page = 0; page < ranks.size(); ++page) {
    float sum = 0;
    for (int link = starts[page]; link < starts[page + 1]; ++link)
      sum += shares[sources[link]];
    ranks[page] = 0.15F + 0.04F * sum;
  }
}

void run(int more) {
  auto ranks = randomVector<float>(20000 + more), shares = ranks;
  std::vector<int> starts = {0};
  while (starts.size() <= ranks.size())
    starts.push_back(starts.back() + int(40 * uniform()));
  const auto sources = randomVector<int>(starts.back(), ranks.size());
  for (int round = 0; round < 150; ++round) {
    spread(starts, sources, shares, ranks);
    ranks.swap(shares);
  }
  keep(ranks);
}
