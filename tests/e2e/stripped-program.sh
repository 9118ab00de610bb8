#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >Makefile <<'MAKE'
CFLAGS = -O3
app: main.o hot.o helper.o
	$(CC) -o $@ $^ && strip $@
MAKE
tunes_through_make
