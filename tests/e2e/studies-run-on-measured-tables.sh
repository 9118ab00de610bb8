#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"
study=$TEST_BUILD_DIR/lib/clang-tune/study

make
exits 0 "$study" survey "$tmp/table.json" 3 60 "$CLANG_TUNE_METRIC" ./app
cp "$tmp/table.json" "$out"
answer "len(items[0]['rows']) > 3 and all(r['code']['cpu.cycles'] > 0 for r in items[0]['rows'])"
answer "round(items[0]['reactions'][0]) == 2"
exits 0 "$study" predictors "$tmp/table.json"
has 'Noise limits' "$out"
exits 0 "$study" leave-one-out "$TEST_SOURCE_DIR/kb/data/base.json"
has 'k-means, 30-35' "$out"
