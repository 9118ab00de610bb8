#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

seq 2000 | sed "s|^|-L$(printf 'none/%.0s' {1..700})|" >long.rsp
make CFLAGS=-O3 main.o hot.o helper.o
clang-tune -fuse-ld=lld main.o hot.o helper.o @long.rsp -o app
tune_wins --apply -- ./app
takes "$TUNED" ./app
