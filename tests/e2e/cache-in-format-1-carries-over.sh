#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cp -r "$TEST_SOURCE_DIR/tests/released/format-1/cache" .clang-tune
make
takes "$MERGED" ./app across
state_is hot.c carried 'another build of clang'
tune --update -- ./app across
test ! -e .clang-tune/links/app.json
make
takes "$MERGED" ./app across
exits 0 clang-tune status --check
has 'gained 4.00x' "$out"
