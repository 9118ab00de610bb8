#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >Makefile <<'MAKE'
CFLAGS = -O3
app: main.c hot.c helper.c
	$(CC) $(CFLAGS) -o $@ $^
MAKE
tunes_through_make
