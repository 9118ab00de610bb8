// One layer of a convolution network: a six-deep float nest with short inner reductions.
#include "corpus.h"

enum { Inputs = 16, Outputs = 32, Side = 48, Window = 3, Padded = Side + Window - 1, Rounds = 6 };

static float image[Inputs][Padded][Padded];
static float weights[Outputs][Inputs][Window][Window];
static float response[Outputs][Side][Side];

KERNEL void convolve(void) {
  for (int out = 0; out < Outputs; out++)
    for (int y = 0; y < Side; y++)
      for (int x = 0; x < Side; x++) {
        response[out][y][x] = 0;
        for (int in = 0; in < Inputs; in++)
          for (int dy = 0; dy < Window; dy++)
            for (int dx = 0; dx < Window; dx++)
              response[out][y][x] += weights[out][in][dy][dx] * image[in][y + dy][x + dx];
      }
}

/// Rectifies the responses and keeps the stronger of each two channels as the next input.
KERNEL void activate(void) {
  for (int in = 0; in < Inputs; in++)
    for (int y = 0; y < Side; y++)
      for (int x = 0; x < Side; x++) {
        const float a = response[in][y][x], b = response[in + Inputs][y][x];
        const float stronger = a > b ? a : b;
        image[in][y + 1][x + 1] = stronger > 0 ? stronger : 0;
      }
}

static bool sampleAgrees(void) {
  const int out = randomBelow(Outputs), y = randomBelow(Side), x = randomBelow(Side);
  double sum = 0;
  for (int tap = 0; tap < Window * Window; tap++) {
    const int dy = tap / Window, dx = tap % Window;
    for (int in = 0; in < Inputs; in++)
      sum += (double)weights[out][in][dy][dx] * image[in][y + dy][x + dx];
  }
  return within(response[out][y][x], sum, 1e-3);
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int out = 0; out < Outputs; out++)
    for (int in = 0; in < Inputs; in++)
      for (int tap = 0; tap < Window * Window; tap++)
        weights[out][in][tap / Window][tap % Window] = (float)(randomSigned() / 7);
  for (int out = 0; out < Outputs; out++)
    for (int pixel = 0; pixel < Side * Side; pixel++)
      response[out][pixel / Side][pixel % Side] = (float)randomSigned();

  for (int round = 0; round < Rounds; round++) {
    activate();
    convolve();
  }
  bool correct = true;
  for (int sample = 0; sample < 100; sample++)
    correct &= sampleAgrees();
  mixBytes(response, sizeof response);
  return finish(correct);
}
