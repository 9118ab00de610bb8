#include "common.h"

void convolve(const float *in, const float *kernels, float *out, int inputs, int outputs,
              int side) {
  const int size = side - 2;
  for (int o = 0; o < outputs; o++)
    for (int y = 0; y < size; y++)
      for (int x = 0; x < size; x++) {
        float sum = 0;
        for (int c = 0; c < inputs; c++)
          for (int v = 0; v < 3; v++)
            for (int u = 0; u < 3; u++)
              sum += in[(c * side + y + v) * side + x + u] *
                     kernels[((o * inputs + c) * 3 + v) * 3 + u];
        out[(o * size + y) * size + x] = sum;
      }
}

void run(int more) {
  const int side = 70 + more, planes = 32 + more / 7;
  const auto in = randomVector<float>(planes * side * side),
             kernels = randomVector<float>(planes * planes * 9);
  std::vector<float> out(in.size());
  convolve(in.data(), kernels.data(), out.data(), planes, planes, side);
  keep(out);
}
