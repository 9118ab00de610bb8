#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >Makefile <<'MAKE'
CFLAGS = -O3
app: main.o libwork.a
	$(CC) -o $@ $^
libwork.a: hot.o helper.o
	ar rcsT $@ $^
MAKE
tunes_through_make
