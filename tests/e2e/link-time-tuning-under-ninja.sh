#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

export CLANG_TUNE_RUN=build/app
cmake -G Ninja -B build
ninja -C build
takes "$TUNED" build/app
ninja_is_idle -C build
