#include "common.h"

void draw(Image<int> &image, int limit) {
  for (int y = 0; y < image.height; y++)
    for (int x = 0; x < image.width; x++) {
      const float startX = 3.0F * x / image.width - 2, startY = 2.0F * y / image.height - 1;
      float real = 0, imaginary = 0;
      int steps = 0;
      while (steps < limit && real * real + imaginary * imaginary < 4) {
        const float next = real * real - imaginary * imaginary + startX;
        imaginary = 2 * real * imaginary + startY;
        real = next;
        steps++;
      }
      image.at(x, y) = steps;
    }
}

void run(int more) {
  Image<int> image{600 + more, 400};
  draw(image, 300 + more);
  keep(image.pixels);
}
