#include "common.h"

void correlate(const double *signal, int length, double *result, int lags) {
  for (int lag = 0; lag < lags; lag++) {
    result[lag] = 0;
    for (int i = 0; i < length - lag; i++)
      result[lag] += signal[i] * signal[i + lag];
  }
}

void run(int more) {
  const auto signal = randomVector<double>(40000 + more);
  std::vector<double> result(1500 + more);
  correlate(signal.data(), signal.size(), result.data(), result.size());
  keep(result);
}
