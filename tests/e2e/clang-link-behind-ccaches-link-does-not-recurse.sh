#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

unset "${!CCACHE_@}"
mkdir "$tmp/first" "$tmp/second"
ln -s "$(command -v ccache)" "$tmp/first/clang"
ln -s "$(command -v clang-tune)" "$tmp/second/clang"
build_tuned
PATH=$tmp/first:$tmp/second:$PATH CCACHE_DIR=$tmp/ccache env clang -O3 -c hot.c -o again.o
links_to "$TUNED" again.o
