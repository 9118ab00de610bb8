// Matches buyers with sellers in standard containers: ordered maps of price levels, with vectors.
#include "corpus.h"

#include <map>
#include <vector>

namespace {

constexpr int Orders = 400000;

struct Level {
  std::vector<int> quantities;
  size_t filled = 0;
};

/// The best price comes first on both sides, because bids are stored negated.
using Side = std::map<int, Level>;

/// Trades against the best levels up to `limit`, and returns the quantity left.
int take(Side &side, int limit, int wanted) {
  while (wanted > 0 && !side.empty() && side.begin()->first <= limit) {
    Level &level = side.begin()->second;
    int &offered = level.quantities[level.filled];
    const int traded = offered < wanted ? offered : wanted;
    offered -= traded;
    wanted -= traded;
    if (offered == 0 && ++level.filled == level.quantities.size())
      side.erase(side.begin());
  }
  return wanted;
}

int64_t resting(const Side &side) {
  int64_t total = 0;
  for (const auto &[price, level] : side)
    for (const int quantity : level.quantities)
      total += quantity;
  return total;
}

} // namespace

/// Returns the quantity bid minus the quantity offered, which trades do not change.
KERNEL int64_t trade(Side &bids, Side &asks) {
  int64_t surplus = 0;
  for (int order = 0; order < Orders; order++) {
    const bool buying = randomBelow(2) == 0;
    const int price = 1000 + randomBelow(200), quantity = 1 + randomBelow(100);
    const int limit = buying ? price : -price;
    const int left = take(buying ? asks : bids, limit, quantity);
    if (left > 0)
      (buying ? bids : asks)[-limit].quantities.push_back(left);
    surplus += buying ? quantity : -quantity;
    mix(left);
  }
  return surplus;
}

int main(int argc, char **argv) {
  start(argc, argv);
  Side bids, asks;
  const int64_t surplus = trade(bids, asks);
  const bool crossed =
      !bids.empty() && !asks.empty() && -bids.begin()->first >= asks.begin()->first;
  return finish(!crossed && resting(bids) - resting(asks) == surplus);
}
