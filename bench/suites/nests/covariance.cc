#include "common.h"

void covariances(const Table<double> &returns, const std::vector<double> &means,
                 Table<double> &result) {
  for (size_t a = 0; a < means.size(); ++a)
    for (size_t b = 0; b < means.size(); ++b) {
      double sum = 0;
      for (const std::vector<double> &day : returns)
        sum += (day[a] - means[a]) * (day[b] - means[b]);
      result[a][b] = sum / (returns.size() - 1);
    }
}

void run(int more) {
  auto result = randomTable<double>(280 + more, 280 + more);
  const auto returns = randomTable<double>(750, result.size());
  covariances(returns, randomVector<double>(result.size()), result);
  keep(result);
}
