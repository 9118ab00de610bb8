#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# The C++ library's own objects use the replaced `operator new`; an option names `spare`.
cat >pool.cpp <<'END'
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
static int allocations;
void *operator new(size_t bytes) { return ++allocations, std::malloc(bytes); }
void operator delete(void *block) noexcept { std::free(block); }
extern "C" int spare() { return 7; }
__attribute__((constructor)) static void first() {
  volatile unsigned sum = 0;
  for (unsigned i = 0; i < 30000; i++) sum = sum * 3 + i;
  const std::runtime_error error("allocates in the library");
  std::printf("allocations: %d\n", allocations);
}
END
build() {
  clang-tune -O3 -c ./*.c && clang-tune++ -O3 -c pool.cpp
  clang-tune++ ./*.o -static-libstdc++ -Wl,--export-dynamic-symbol=spare,-Map=app.map -o app
}
build
tune_wins -- ./app across
hot_units_are helper.c hot.c pool.cpp
build
equal "$(./app across | sed 2d)" "allocations: 1"$'\n'"time: $MERGED"
nm -D app >"$out"
has ' T spare' "$out"
has "0x$(nm app | awk '$3 == "work" { print $1 }') +work" app.map
