#include "common.h"

void blurRows(const Image<float> &in, const std::vector<float> &weights, Image<float> &out) {
  const int radius = weights.size() / 2;
  for (int y = 0; y < in.height; y++)
    for (int x = 0; x < in.width; x++) {
      float sum = 0;
      for (int k = -radius; k <= radius; k++)
        sum += weights[k + radius] * in.at(std::clamp(x + k, 0, in.width - 1), y);
      out.at(x, y) = sum;
    }
}

void run(int more) {
  auto one = randomImage<float>(1000 + more, 300), other = one;
  const auto weights = randomVector<float>(25, 0.08);
  for (int pass = 0; pass < 8; ++pass) {
    blurRows(one, weights, other);
    std::swap(one, other);
  }
  keep(one.pixels);
}
