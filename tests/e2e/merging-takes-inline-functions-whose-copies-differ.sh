#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

for source in main hot helper; do mv "$source.c" "$source.cpp"; done
# Only helper.cpp knows that `quiet` cannot throw, so its copy of `guarded` has fewer blocks.
cat >>program.h <<'CPP'
void quiet();
struct Guard { ~Guard() { quiet(); } };
inline int guarded() { Guard guard; quiet(); return 1; }
CPP
echo 'int first = guarded();' >>hot.cpp
sed -i '1i void quiet() {}' helper.cpp
echo 'int second = guarded();' >>helper.cpp
make CC=clang-tune++ CXXFLAGS=-O3
tune_wins -- ./app across
answer 'round(speedup) == 4 and not refused'
