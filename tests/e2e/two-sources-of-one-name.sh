#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

mkdir p q
mv hot.c p/u.c
mv helper.c q/u.c
build() {
  clang-tune -O3 -I. -c p/u.c -o p/u.o
  clang-tune -O3 -I. -c q/u.c -o q/u.o
  rm -f libu.a
  ar qc libu.a p/u.o q/u.o
  clang-tune -O3 main.c libu.a -o app
}
build
tune_wins -- ./app across
hot_units_are p/u.c q/u.c
build
takes "$MERGED" ./app across
