#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

git init -q
for name in one two; do copy_program $name; done
edit two/helper.c 's/i < 8/i < 9/'
for name in one two; do
  make -C $name
  tune_wins -- $name/app across
done
for name in one two; do
  make -B -C $name
  takes "$MERGED" $name/app across
done
exits 0 clang-tune status --check
