#include "common.h"

double meanPayoff(int paths, int days, float barrier) {
  double total = 0;
  for (int path = 0; path < paths; ++path) {
    uint32_t state = path * 2654435761U;
    float price = 100;
    for (int day = 0; day < days; ++day) {
      state = state * 1664525 + 1013904223;
      price *= 0.98F + 0.04F * int(state >> 8) / 16777216;
      if (price < barrier) {
        price = 0;
        break;
      }
    }
    total += std::max(price - 100, 0.0F);
  }
  return total / paths;
}

void run(int more) {
  keep(meanPayoff(200000 + more, 240 + more, 75));
}
