#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
tune --strategy hybrid -- ./app
answer "similar[0].startswith('app-')"

exits 0 clang-tune kb export "$tmp/mine.json"
lacks "$tmp" "$tmp/mine.json"
export XDG_CACHE_HOME=$tmp/colleague
exits 0 clang-tune kb merge "$tmp/mine.json"
exits 0 clang-tune kb --json
answer "len(programs) > 1 and programs[-1]['sequences'][0]['speedup'] > 1.99"

exits 1 clang-tune kb merge "$tmp/mine.json" hot.c -o both.json
[ ! -e both.json ] || fail "a failed merge wrote a base"
cp hot.c "$tmp/hot.c"
exits 1 clang-tune kb export hot.c
cmp hot.c "$tmp/hot.c"
exits 2 clang-tune kb merge
