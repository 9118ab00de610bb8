#include "common.h"

double americanPut(double strike, double up, int steps) {
  std::vector<double> prices(steps + 1), values(steps + 1);
  for (int i = 0; i <= steps; ++i) {
    prices[i] = 100 * std::pow(up, 2 * i - steps);
    values[i] = std::max(strike - prices[i], 1e-9);
  }
  for (int step = steps - 1; step >= 0; --step)
    for (int i = 0; i <= step; ++i) {
      prices[i] *= up;
      values[i] = std::max(0.4999 * (values[i] + values[i + 1]), strike - prices[i]);
    }
  return values[0];
}

void run(int more) {
  for (int contract = 0; contract < 150; ++contract)
    keep(americanPut(90 + 20 * uniform(), 1.005, 1000 + more));
}
