#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

git init -q -b plain
commit .
git checkout -q -b tuned
cmake -G Ninja -B "$tmp/build"
ninja -C "$tmp/build"
tune_wins -- "$tmp/build/app"
commit .clang-tune

# builds_to TIME
builds_to() {
  ninja -C "$tmp/build"
  takes "$1" "$tmp/build/app"
  ninja_is_idle -C "$tmp/build"
}
builds_to "$TUNED"
git checkout -q plain
builds_to "$PLAIN"

# Ninja cannot wait for a file to appear.
git checkout -q tuned
state_is hot.c tuned 'clang-tune refresh'
exits 0 clang-tune refresh --json
answer 'sources == 1'
builds_to "$TUNED"
exits 0 clang-tune refresh --json
answer 'sources == 0'
