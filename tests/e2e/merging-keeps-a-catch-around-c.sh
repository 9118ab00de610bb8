#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >>helper.c <<'END'
unsigned each(unsigned count, unsigned (*term)(unsigned)) {
  unsigned sum = 0;
  while (count--) sum += term(count);
  return sum;
}
END
cat >catcher.cpp <<'END'
#include <cstdio>
#include <cstdlib>
extern "C" unsigned each(unsigned count, unsigned (*term)(unsigned));
static unsigned term(unsigned x) { return x == 30000 ? throw x : x * x % 1001; }
__attribute__((constructor)) static void first() {
  try {
    std::printf("sum %u\n", each(std::getenv("THROW") ? 40000 : 30000, term));
  } catch (unsigned x) {
    std::printf("caught %u\n", x);
  }
}
END
build() { clang-tune -O3 -c ./*.c && clang-tune++ -O3 -c catcher.cpp && clang-tune++ ./*.o -o app; }
build
tune_wins -- ./app across
hot_units_are catcher.cpp helper.c hot.c
build
equal "$(THROW=1 ./app across | sed 2d)" "caught 30000"$'\n'"time: $MERGED"
