#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
file=.clang-tune/units/hot.c.json
cp "$file" "$tmp/good"
for damage in 5q d 's/"format": 2/"format": 99/' 's/"set":"profile"/"set":"-fplugin=x"/' \
  's/"to":"on"/"to":"on -O0"/'; do
  sed "$damage" "$tmp/good" >"$file"
  same_as_clang -O3 -c hot.c
  state_is hot.c plain hot.c.json
done
make
tune_rejects 'clang-tune clean' -- ./app
clang-tune clean
build_tuned
takes "$TUNED" ./app
