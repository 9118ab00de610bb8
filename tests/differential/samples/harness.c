// Runs each generated kernel on every input, and prints a line for it: a hash of all that it wrote.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <stdlib.h>

extern const struct Kernel {
  void (*run)(const long *, void **, void **);
  int floatBytes;
} kernels[];
unsigned table[1 << 16];
long sizes[1];

// n, m, p, q, and the elements from the start of a to that of b and c; -1 keeps them apart.
static const long inputs[][6] = {
    {0, 0, 0, 0, -1, -1},           {1, 1, 1, 0, -1, -1},
    {0, 7, 3, 1, -1, -1},           {7, 0, 3, 1, 0, 0},
    {1, 33, 9, 2, -1, -1},          {33, 1, 9, -2, -1, -1},
    {2, 3, 1, 1, 1, -1},            {5, 9, 4, -3, -1, 100},
    {16, 16, 8, 0, -1, -1},         {17, 31, 20, 3, -1, -1},
    {45, 45, 12, -12, -1, -1},      {44, 37, 100, 0, -1, -1},
    {33, 35, 30, 1, 0, -1},         {35, 33, 30, 0, 1, 101},
    {40, 41, 50, -50, 100, 0},      {19, 43, 7, 0, 3, 3},
    {37, 39, LONG_MAX, 0, -1, -1},  {39, 37, LONG_MAX, LONG_MIN, -1, -1},
    {34, 34, LONG_MIN, LONG_MAX, -1, -1}, {41, 18, LONG_MAX - 20, LONG_MIN + 20, -1, -1},
    {36, 36, INT_MAX, INT_MIN, -1, -1},   {23, 38, INT_MIN, INT_MAX, -1, -1},
    {38, 23, UINT_MAX, 1L << 32, -1, -1}, {35, 35, -1, -1, -1, -1},
    {33, 40, 1L << 62, -(1L << 62), -1, -1}, {42, 42, 1L << 32, -(1L << 32), -1, -1},
};

enum { Elements = 102 * 100, Words = 3 * Elements + 1 };
static union {
  unsigned long words[Words];
  double doubles[Words];
  float floats[2 * Words];
} start, memory;

static void fill(int floatBytes) {
  unsigned long random = 1;
  for (int i = 0; i < 2 * Words; ++i) {
    random = random * 6364136223846793005 + 1442695040888963407;
    const double number = (double)(random >> 40) / 9999991 - 0.25;
    if (floatBytes == 4) start.floats[i] = number;
    else if (floatBytes == 8) start.doubles[i / 2] = number;
    else start.words[i / 2] = random ^ random >> 29;
  }
}

// The sign and payload of a NaN are not the program's to choose.
static unsigned long hashMemory(unsigned long hash, int floatBytes) {
  for (int i = 0; floatBytes == 4 && i < 2 * Words; ++i)
    memory.floats[i] = __builtin_isnan(memory.floats[i]) ? 12345 : memory.floats[i];
  for (int i = 0; floatBytes == 8 && i < Words; ++i)
    memory.doubles[i] = __builtin_isnan(memory.doubles[i]) ? 12345 : memory.doubles[i];
  for (int i = 0; i < Words; ++i) hash = (hash << 7 | hash >> 57) + memory.words[i];
  return hash;
}

static unsigned long check(const struct Kernel *kernel) {
  unsigned long hash = 0, *words = memory.words;
  fill(kernel->floatBytes);
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; ++i) {
    const long *input = inputs[i], bytes = kernel->floatBytes == 4 ? 4 : 8;
    void *apart[] = {words, words + Elements, words + 2 * Elements, words + 3 * Elements};
    void *overlapping[] = {words, input[4] < 0 ? apart[1] : (char *)words + bytes * input[4],
                           input[5] < 0 ? apart[2] : (char *)words + bytes * input[5]};
    memory = start;
    sizes[0] = input[1];
    errno = 0;
    kernel->run(input, apart, overlapping);
    hash = hashMemory(hash * 0x9e3779b97f4a7c15 + errno, kernel->floatBytes);
  }
  for (int i = 0; i < 1 << 16; ++i) hash = hash * 31 + table[i];
  return hash;
}

// Its arguments are the numbers of the kernels to run.
int main(int argc, char **argv) {
  for (int i = 1; i < argc; ++i) {
    const long index = strtol(argv[i], nullptr, 10);
    int status = 0;
    if (fork() == 0) {
      alarm(20);
      dprintf(1, "%lx\n", check(&kernels[index]));
      _exit(0);
    }
    wait(&status);
    if (status) dprintf(1, "signal %d\n", WTERMSIG(status));
  }
}
