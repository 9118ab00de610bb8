#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

same_as_clang -O3 -MD -MP -MT x -MF a.Tpo -c hot.c
build_tuned
same_as_clang -O3 -MMD -c main.c

# A tuned unit also depends on its tuning.
adds_the_tuning() {
  has '^  .clang-tune/units/hot.c.json$' "$1"
  diff <(tr -s ' \134' '\n' <"$1" | grep -v clang-tune/) <(tr -s ' \134' '\n' <"$theirs/$1")
  links_to "$TUNED" hot.o
}
like_clang -O3 -MD -MP -MT x -MF a.Tpo -c hot.c
adds_the_tuning a.Tpo
like_clang -O3 -Wp,-MD,a.d -c hot.c
adds_the_tuning a.d
