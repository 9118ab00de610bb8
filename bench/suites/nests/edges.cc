#include "common.h"

void findEdges(const Image<uint8_t> &in, Image<uint8_t> &out) {
  for (int y = 1; y < in.height - 1; y++)
    for (int x = 1; x < in.width - 1; x++) {
      const int across = in.at(x + 1, y - 1) + 2 * in.at(x + 1, y) + in.at(x + 1, y + 1) -
                         in.at(x - 1, y - 1) - 2 * in.at(x - 1, y) - in.at(x - 1, y + 1);
      const int down = in.at(x - 1, y + 1) + 2 * in.at(x, y + 1) + in.at(x + 1, y + 1) -
                       in.at(x - 1, y - 1) - 2 * in.at(x, y - 1) - in.at(x + 1, y - 1);
      out.at(x, y) = std::min(255, std::abs(across) + std::abs(down));
    }
}

void run(int more) {
  auto one = randomImage<uint8_t>(630 + more, 480, 255), other = one;
  for (int pass = 0; pass < 40; ++pass) {
    findEdges(one, other);
    std::swap(one, other);
  }
  keep(one.pixels);
}
