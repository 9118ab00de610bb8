#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cmake -G Ninja -B build
ninja -C build
tune_wins -- build/app
exits 0 ninja -C build
equal "$(grep -c Building "$out")" 1
takes "$TUNED" build/app
ninja_is_idle -C build
