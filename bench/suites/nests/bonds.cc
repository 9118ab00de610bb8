#include "common.h"

struct Bond {
  double coupon, yield;
  int periods;
};

void price(const std::vector<Bond> &bonds, std::vector<double> &prices) {
  std::transform(bonds.begin(), bonds.end(), prices.begin(), [](const Bond &bond) {
    double value = 0, discount = 1;
    for (int period = 0; period < bond.periods; ++period) {
      discount /= 1 + bond.yield;
      value += bond.coupon * discount;
    }
    return value + 100 * discount;
  });
}

void run(int more) {
  std::vector<Bond> bonds(100000 + more);
  for (Bond &bond : bonds)
    bond = {uniform(), 0.004 * uniform(), int(60 + 300 * uniform())};
  std::vector<double> prices(bonds.size());
  price(bonds, prices);
  keep(prices);
}
