#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
cp hot.o "$tmp/plain.o"
build_tuned
cp hot.o "$tmp/tuned.o"
clang-tune clean
mkdir "$tmp/objects"
seq 32 | xargs -P 4 -I % clang-tune -O3 -c hot.c -o "$tmp/objects/%.o" &
tune_wins -- ./app
wait $!
for object in "$tmp"/objects/*; do
  cmp -s "$object" "$tmp/plain.o" || cmp "$object" "$tmp/tuned.o"
done
