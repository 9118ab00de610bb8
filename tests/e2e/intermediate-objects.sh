#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >Makefile <<'MAKE'
CFLAGS = -O3
.INTERMEDIATE: main.o hot.o helper.o
app: main.o hot.o helper.o
	$(CC) -o $@ $^
MAKE
tunes_through_make
