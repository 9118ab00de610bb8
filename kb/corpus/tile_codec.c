// A lossless codec for screen tiles that picks a flat colour, runs, a small palette or raw bytes
// for each: a small application made of byte loops, some of which vectorise.
#include "corpus.h"

enum { Tiles = 500, Pixels = 256, PaletteSize = 16, MostRuns = 48, Rounds = 140 };
enum { Flat, Runs, Palette, Raw, Methods };

static uint8_t screen[Tiles][Pixels], restored[Tiles][Pixels], stream[Tiles * (Pixels + 1)];

static int countRuns(const uint8_t *tile) {
  int runs = 1;
  for (int i = 1; i < Pixels; i++)
    runs += tile[i] != tile[i - 1];
  return runs;
}

static uint8_t *encodeRuns(uint8_t *out, const uint8_t *tile) {
  for (int begin = 0, end = 0; begin < Pixels; begin = end) {
    while (end < Pixels && tile[end] == tile[begin])
      end++;
    *out++ = tile[begin];
    *out++ = end - begin;
  }
  return out;
}

/// False if the tile has too many colours.
static bool encodePalette(uint8_t *out, const uint8_t *tile) {
  uint8_t indexPlusOne[256] = {0};
  memset(out, 0, PaletteSize);
  for (int i = 0, colours = 0; i < Pixels; i++) {
    if (indexPlusOne[tile[i]])
      continue;
    if (colours == PaletteSize)
      return false;
    out[colours++] = tile[i];
    indexPlusOne[tile[i]] = colours;
  }
  for (int i = 0; i < Pixels; i += 2)
    out[PaletteSize + i / 2] = (indexPlusOne[tile[i]] - 1) | (indexPlusOne[tile[i + 1]] - 1) << 4;
  return true;
}

static uint8_t *encodeTile(uint8_t *out, const uint8_t *tile) {
  const int runs = countRuns(tile);
  uint8_t *method = out++;
  if (runs == 1) {
    *method = Flat;
    *out = *tile;
    return out + 1;
  }
  if (runs <= MostRuns) {
    *method = Runs;
    return encodeRuns(out, tile);
  }
  *method = encodePalette(out, tile) ? Palette : Raw;
  if (*method == Palette)
    return out + PaletteSize + Pixels / 2;
  memcpy(out, tile, Pixels);
  return out + Pixels;
}

static const uint8_t *decodeTile(uint8_t *tile, const uint8_t *in) {
  switch (*in++) {
  case Flat:
    memset(tile, *in, Pixels);
    return in + 1;
  case Runs:
    for (int filled = 0; filled < Pixels; in += 2)
      for (int left = in[1]; left > 0; left--)
        tile[filled++] = in[0];
    return in;
  case Palette:
    for (int i = 0; i < Pixels; i++)
      tile[i] = in[in[PaletteSize + i / 2] >> i % 2 * 4 & 15];
    return in + PaletteSize + Pixels / 2;
  default:
    memcpy(tile, in, Pixels);
    return in + Pixels;
  }
}

KERNEL size_t roundTrip(void) {
  uint8_t *out = stream;
  for (int t = 0; t < Tiles; t++)
    out = encodeTile(out, screen[t]);
  const uint8_t *in = stream;
  for (int t = 0; t < Tiles; t++)
    in = decodeTile(restored[t], in);
  return out - stream;
}

static void paint(uint8_t *tile) {
  const int style = randomBelow(Methods);
  tile[0] = randomBelow(256);
  for (int i = 1; i < Pixels; i++) {
    const bool repeat = style == Flat || (style == Runs && randomBelow(10) > 0);
    tile[i] = repeat ? tile[i - 1] : (uint8_t)(tile[0] + randomBelow(style == Palette ? 12 : 256));
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int t = 0; t < Tiles; t++)
    paint(screen[t]);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    paint(screen[round % Tiles]);
    mix(roundTrip());
    correct &= memcmp(screen, restored, sizeof screen) == 0;
  }
  mixBytes(stream, sizeof stream);
  return finish(correct);
}
