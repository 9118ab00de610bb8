#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo '#warning once' >>hot.c
build_tuned
for flag in '' -fno-color-diagnostics; do
  TERM=xterm script -qec "'$TEST_CLANG' -O3 $flag -c hot.c" /dev/null >"$tmp/theirs$flag"
  TERM=xterm script -qec "clang-tune -O3 $flag -c hot.c" /dev/null >"$tmp/ours"
  cmp "$tmp/theirs$flag" "$tmp/ours"
  links_to "$TUNED" hot.o
done
has $'\e' "$tmp/theirs"
