#include "common.h"

struct Ball {
  float x, y, z, radius;
};

void trace(const std::vector<Ball> &balls, Image<float> &depths) {
  for (int row = 0; row < depths.height; ++row)
    for (int column = 0; column < depths.width; ++column) {
      const float x = 1.0F * column / depths.width, y = 1.0F * row / depths.height;
      const float length = std::sqrt(x * x + y * y + 1);
      float nearest = 1000;
      for (const Ball &ball : balls) {
        const float along = (x * ball.x + y * ball.y + ball.z) / length;
        const float inside = ball.radius * ball.radius + along * along - ball.x * ball.x -
                             ball.y * ball.y - ball.z * ball.z;
        if (inside > 0)
          nearest = std::min(nearest, along - std::sqrt(inside));
      }
      depths.at(column, row) = nearest;
    }
}

void run(int more) {
  std::vector<Ball> balls(90 + more);
  for (Ball &ball : balls)
    ball = {float(9 * uniform()), float(9 * uniform()), float(9 + uniform()), float(uniform())};
  Image<float> depths{600 + more, 400};
  trace(balls, depths);
  keep(depths.pixels);
}
