#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

exits 0 cmake -G Ninja -B build -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
has 'identification is Clang' "$out"
ninja -C build
exits 0 build/app
exits 0 clang-tune status --json
answer "sorted(u['source'] for u in units) == ['helper.c', 'hot.c', 'main.c']"
