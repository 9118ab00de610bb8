// Each program is one loop nest, as an application would have it. Its argument changes the data and
// the sizes.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ranges>
#include <vector>

template <typename T>
using Table = std::vector<std::vector<T>>;

template <typename T>
struct Image {
  int width, height;
  std::vector<T> pixels = std::vector<T>(width * height);

  T &at(int x, int y) { return pixels[y * width + x]; }
  const T &at(int x, int y) const { return pixels[y * width + x]; }
};

inline uint64_t randomState, digest;

inline double uniform() {
  randomState = randomState * 6364136223846793005U + 1442695040888963407U;
  return (randomState >> 40) / 16777216.0;
}

template <typename T>
std::vector<T> randomVector(size_t size, double scale = 1) {
  std::vector<T> values(size);
  for (T &value : values)
    value = scale * uniform();
  return values;
}

template <typename T>
Table<T> randomTable(size_t rows, size_t columns, double scale = 1) {
  Table<T> table;
  while (table.size() < rows)
    table.push_back(randomVector<T>(columns, scale));
  return table;
}

template <typename T>
Image<T> randomImage(int width, int height, double scale = 1) {
  return {width, height, randomVector<T>(width * height, scale)};
}

inline void keep(double value) {
  digest = (digest ^ digest >> 29 ^ std::bit_cast<uint64_t>(value)) * 1099511628211U;
}

void keep(const std::ranges::range auto &values) {
  for (const auto &value : values)
    keep(value);
}

void run(int more);

int main(int, char **arguments) {
  randomState = std::atoi(arguments[1]);
  run(7 * randomState);
  std::printf("result %016lx\n", digest);
}
