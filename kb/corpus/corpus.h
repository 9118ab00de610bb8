// What the training programs share. Each one calls start(), makes its input from the generator,
// mixes its results into the checksum and returns finish(whether its own check held).
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/// Keeps a kernel apart from main, so that its profile leaves out the set-up and the check.
#define KERNEL static __attribute__((noinline))

static uint64_t randomState;
static uint64_t checksum;

/// The optional argument is the seed. It also keeps the optimiser from knowing the input.
static inline void start(int argc, char **argv) {
  const char *seed = argc > 1 ? argv[1] : "1";
  char *rest;
  randomState = strtoull(seed, &rest, 10);
}

static inline uint32_t randomBits(void) {
  randomState = randomState * 6364136223846793005U + 1;
  return (uint32_t)(randomState >> 32);
}

static inline int randomBelow(int limit) {
  return (int)(((uint64_t)randomBits() * (uint64_t)limit) >> 32);
}

/// In [-1, 1), and exact as a float too.
static inline double randomSigned(void) {
  return (randomBits() >> 8) * 0x1p-23 - 1;
}

static inline void mix(uint64_t value) {
  checksum = (checksum + value + 1) * 0x9e3779b97f4a7c15U;
  checksum ^= checksum >> 32;
}

/// The bytes must not include a struct's padding.
static inline void mixBytes(const void *data, size_t size) {
  const char *bytes = (const char *)data;
  uint64_t word;
  for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
    memcpy(&word, bytes, sizeof word);
    mix(word);
  }
  while (size--)
    mix((unsigned char)*bytes++);
}

/// False for a NaN.
static inline bool within(double value, double expected, double tolerance) {
  return value - expected <= tolerance && expected - value <= tolerance;
}

static inline int finish(bool correct) {
  printf("%016" PRIx64 "\n", checksum);
  if (!correct)
    fputs("the self-check failed\n", stderr);
  return correct ? 0 : 1;
}
