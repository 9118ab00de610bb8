#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
for flag in -E -M -MM -S -fsyntax-only --version -dumpmachine -print-search-dirs; do
  same_as_clang -O3 "$flag" hot.c
done
same_as_clang -O3 '-###' -c hot.c
same_as_clang -O3 -c hot.c -o /dev/null
same_as_clang
same_as_clang -v
same_as_clang -Wl,--version
input=helper.c same_as_clang -O3 -x c -S - -o -
