#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"
study=$TEST_BUILD_DIR/lib/clang-tune/study

make
exits 0 "$study" survey "$tmp/app.json" 3 60 "$CLANG_TUNE_METRIC" ./app
cp "$tmp/app.json" "$out"
answer "len(items[0]['rows']) > 3 and all(r['code']['cpu.cycles'] > 0 for r in items[0]['rows'])"
answer "round(items[0]['reactions'][0]) == 2"
exits 0 "$study" predictors "$tmp/plot.svg" "$tmp/app.json"
has 'Noise limits' "$out"

exits 0 "$study" trace "$tmp/app.traces" auto 1 1 60 "$CLANG_TUNE_METRIC" ./app
exits 0 "$study" searches "$tmp" "$tmp/app.json"
has '^\| app \| auto --evaluations 1 \| 1 \| 2.00 ' "$out"
has '>predictor<' "$tmp/gain-by-seconds.svg"

exits 0 "$study" columns "$tmp/row.json" 1 "$CLANG_TUNE_METRIC" ./app
exits 0 "$study" tables "$tmp/row.json"
has '^\| row \| [0-9.]+ \| [0-9.]+ \| 100.0 ' "$out"

exits 0 "$study" leave-one-out "$TEST_SOURCE_DIR/kb/data/base.json"
has 'k-means, 30-35' "$out"
