#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

unset "${!CCACHE_@}"
export CCACHE_DIR=$tmp/ccache
touch -d '1 minute ago' ./*
cmake -G Ninja -B build -DCMAKE_C_COMPILER_LAUNCHER=ccache
ninja -C build
tune_wins -- build/app across
ninja -C build
takes "$MERGED" build/app across
ninja_is_idle -C build

# Another machine that shares the ccache has none of our records.
export XDG_CACHE_HOME=$tmp/other
ninja -C build clean
ninja -C build
takes "$MERGED" build/app across
exits 0 clang-tune status --check
exits 0 clang-tune clean
ninja -C build
takes "$PLAIN" build/app across
