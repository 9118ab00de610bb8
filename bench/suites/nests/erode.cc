#include "common.h"

void erode(const Image<float> &in, int radius, Image<float> &out) {
  for (int y = 0; y < in.height; y++)
    for (int x = 0; x < in.width; x++) {
      float least = 1;
      for (int v = y - radius; v <= y + radius; v++)
        for (int u = x - radius; u <= x + radius; u++) {
          if (u < 0 || v < 0 || u >= in.width || v >= in.height)
            continue;
          least = std::min(least, in.at(u, v));
        }
      out.at(x, y) = least;
    }
}

void run(int more) {
  const auto in = randomImage<float>(700 + more, 500);
  Image<float> out{in.width, in.height};
  erode(in, 5 + more / 100, out);
  keep(out.pixels);
}
