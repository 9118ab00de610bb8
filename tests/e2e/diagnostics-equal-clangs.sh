#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo '#warning once' >>hot.c
diagnose() {
  like_clang -O3 -c hot.c
  equal "$(grep -c 'warning: once' "$err")" 1
  links_to "$1" hot.o
  like_clang -O3 -Werror -c hot.c
  has 'error: once' "$err"
  like_clang -O3 -Dwork=1 -c hot.c
  like_clang -O3 -c missing.c
  like_clang -O3 -fno-such-flag -c hot.c
  like_clang -O3 -c hot.c -o missing/hot.o
  like_clang -O3 -c hot.c -lm
  like_clang -O3 -c main.c hot.c -o two.o
}
diagnose "$PLAIN"
build_tuned
diagnose "$TUNED"
