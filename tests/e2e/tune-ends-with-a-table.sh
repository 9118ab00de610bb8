#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
exits 0 clang-tune tune -- ./app
has '^hot.c +100% +2.00x \[[0-9.]+, [0-9.]+\]' "$out"
has 'Build again' "$out"
equal "$(cat "$err")" ''
