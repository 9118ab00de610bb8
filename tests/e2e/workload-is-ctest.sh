#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

printf '%s\n' 'enable_testing()' 'add_test(NAME runs COMMAND app)' >>CMakeLists.txt
cmake -G Ninja -B build
ninja -C build
# Its log and its table of costs hold times, too coarse to vary in a short run.
tune_wins --program build/app --metric '^1: time: (\d+)' --ignore '^time: \d+|.*([0-9] sec|Elapsed| 202\d| \d\d:\d\d).*|^runs \d.*' \
  -- ctest --test-dir build --verbose
ninja -C build
takes "$TUNED" build/app
