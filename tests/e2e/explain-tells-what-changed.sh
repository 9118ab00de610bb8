#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
exits 0 clang-tune explain
has '^hot.c: tuned, merged into app: 4.00x' "$out"
has '^  step at hot.c:7, [0-9]+% of the time' "$out"
has 'worth 2.00x .*; like -flto' "$out"
exits 0 clang-tune explain main.c --json
answer "[(u['state'], 'not among the hot units' in u['reason']) for u in units] == [('plain', True)]"
exits 1 clang-tune explain nothing.c

exits 0 clang-tune clean
build_tuned
add_choices 'unroll=4 for loop 0 in work' lsr=off
edit .clang-tune/profiles/hot.c.jsonl \
  's/"functions":\[/&{"name":"work","unit":"","file":"hot.c","line":16,"share":0.1,"loops":[{"index":0,"line":19,"height":1}]},/'
exits 0 clang-tune explain hot.c
has 'worth 2.00x .*; like -fprofile-use' "$out"
has 'loop at 19 unrolled 4 times' "$out"
has 'like #pragma clang loop unroll_count\(4\)' "$out"
has 'like -mllvm -disable-lsr=true' "$out"
edit hot.c 's/\* 31/* 33/'
exits 0 clang-tune explain hot.c
has '^hot.c: carried, hot.c was edited.*gained 2.00x .* before it changed' "$out"
has ' was worth 2.00x' "$out"
lacks '  worth' "$out"
