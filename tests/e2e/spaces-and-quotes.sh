#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

copy_program "$tmp/d \$#'"
cd "$tmp/d \$#'"
mv hot.c 'h o#t$.c'
build() {
  clang-tune -O3 '-DS="a (b)"' -c main.c 'h o#t$.c' helper.c
  clang-tune ./*.o -o 'my app'
}
build
tune_wins -- './my app' across
build
takes "$MERGED" './my app' across
state_is 'h o#t$.c' tuned
