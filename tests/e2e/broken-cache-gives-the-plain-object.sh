#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
file=.clang-tune/units/hot.c.json
cp "$file" "$tmp/good"
for damage in 5q d 's/"format": 2/"format": 99/' 's/"profile=/"-fplugin=x=/' \
  's/=on"/=on -O0"/'; do
  sed "$damage" "$tmp/good" >"$file"
  same_as_clang -O3 -c hot.c
  state_is hot.c plain hot.c.json
done
cp "$tmp/good" "$file"
file=.clang-tune/profiles/hot.c.jsonl
cp "$file" "$tmp/good"
for damage in 's/"format",2/"format",99/' 's/"counts":\[/&-/' 's/]$//'; do
  sed "$damage" "$tmp/good" >"$file"
  same_as_clang -O3 -c hot.c
  state_is hot.c plain hot.c.jsonl
done
make
tune_rejects 'clang-tune clean' -- ./app
clang-tune clean
build_tuned
takes "$TUNED" ./app
