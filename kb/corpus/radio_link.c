// Sends bytes as phase shifts over a fading channel and receives them: a small application of
// float stages with calls of sinf, cosf, atan2f and sqrtf, a feedback loop and a quantiser.
#include "corpus.h"

#include <math.h>

enum { Bytes = 128, Symbols = 4 * Bytes + 1, Hold = 6, Samples = Symbols * Hold, Rounds = 190 };

typedef struct {
  float re, im;
} Phasor;

static const float quarterTurn = 1.57079633F;
static uint8_t sent[Bytes], heard[Bytes];
static Phasor wave[Samples], symbols[Symbols];
static int16_t digitised[Samples][2];

static Phasor product(Phasor a, Phasor b) {
  return (Phasor){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// Two bits say by how many quarter turns a symbol leads the one before.
static void modulate(void) {
  static const Phasor corners[4] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  for (int s = 0, corner = 0; s < Symbols; s++) {
    if (s > 0)
      corner = (corner + (sent[(s - 1) / 4] >> (s - 1) % 4 * 2)) % 4;
    for (int i = 0; i < Hold; i++)
      wave[s * Hold + i] = corners[corner];
  }
}

static void propagate(float drift) {
  for (int i = 0; i < Samples; i++) {
    const float strength = 0.6F + 0.2F * sinf(0.004F * i);
    wave[i] = product(wave[i], (Phasor){strength * cosf(drift * i), strength * sinf(drift * i)});
    wave[i].re += 0.04F * (float)randomSigned();
    wave[i].im += 0.04F * (float)randomSigned();
  }
}

static int16_t quantise(float level) {
  return (int16_t)lrintf(2047 * fminf(fmaxf(level, -1), 1));
}

static void digitise(void) {
  float power = 0.36F;
  for (int i = 0; i < Samples; i++) {
    power += 0.02F * (wave[i].re * wave[i].re + wave[i].im * wave[i].im - power);
    const float gain = 0.7F / sqrtf(power);
    digitised[i][0] = quantise(gain * wave[i].re);
    digitised[i][1] = quantise(gain * wave[i].im);
  }
}

static void integrate(void) {
  for (int s = 0; s < Symbols; s++) {
    symbols[s] = (Phasor){0, 0};
    for (int i = s * Hold; i < (s + 1) * Hold; i++) {
      symbols[s].re += digitised[i][0];
      symbols[s].im += digitised[i][1];
    }
  }
}

static void demodulate(void) {
  memset(heard, 0, Bytes);
  for (int s = 0; s + 1 < Symbols; s++) {
    const Phasor turn = product(symbols[s + 1], (Phasor){symbols[s].re, -symbols[s].im});
    const int quarters = (int)lrintf(atan2f(turn.im, turn.re) / quarterTurn);
    heard[s / 4] |= (quarters + 4) % 4 << s % 4 * 2;
  }
}

KERNEL void communicate(float drift) {
  modulate();
  propagate(drift);
  digitise();
  integrate();
  demodulate();
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int i = 0; i < Bytes; i++)
      sent[i] = randomBelow(256);
    communicate(0.02 * randomSigned());
    correct &= memcmp(sent, heard, Bytes) == 0;
    mixBytes(symbols, sizeof symbols);
  }
  return finish(correct);
}
