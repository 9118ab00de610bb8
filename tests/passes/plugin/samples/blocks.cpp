// Prints what each way to get memory gave, and with an argument which blocks asked for huge pages.
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool tellsAdvice;
char array[5 << 20];
volatile size_t large = 3 << 20, small = 1000, absurd = SIZE_MAX - 100;

static bool isAdvised(const void *block) {
  FILE *maps = fopen("/proc/self/smaps", "r");
  bool inside = false, advised = false;
  for (char line[512]; fgets(line, sizeof line, maps);)
    if (char *rest = line; strchr("0123456789abcdef", *line))
      inside = strtoul(line, &rest, 16) <= (uintptr_t)block && (uintptr_t)block < strtoul(rest + 1, nullptr, 16);
    else if (inside && !strncmp(line, "VmFlags", 7))
      advised = strstr(line, " hg");
  fclose(maps);
  return advised;
}

__attribute__((noinline)) static void show(const char *name, const void *block, int value = 0) {
  if (!tellsAdvice)
    printf("%s %d %d %d\n", name, !block, value, errno);
  else if (block && isAdvised(block))
    printf("%s ", name);
  errno = 0;
}

int main(int argc, char **) {
  tellsAdvice = argc > 1;
  char *seed = (char *)malloc(small);
  show("small", seed);
  seed[small - 1] = 7;
  const char *grown = (char *)realloc(seed, large);
  show("realloc", grown, grown[small - 1]);
  show("malloc", malloc(large));
  const int *zeros = (int *)calloc(large, sizeof(int));
  show("calloc", zeros, zeros[large - 1]);
  void *aligned = nullptr;
  const int refused = posix_memalign(&aligned, 8192, large);
  show("memalign", aligned, refused + (uintptr_t)aligned % 8192);
  show("array", array + 4096);
  show("absurd", malloc(absurd));
  show("overflow", calloc(absurd / large + 2, large));
  try {
    show("new", new char[large]);
    show("thrown", new char[absurd / 4]);
  } catch (...) {
    show("caught", nullptr);
  }
}
