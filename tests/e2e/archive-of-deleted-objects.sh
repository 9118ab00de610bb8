#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >Makefile <<'MAKE'
CFLAGS = -O3
app: main.o libwork.a
	$(CC) -o $@ $^
libwork.a: hot.c helper.c
	$(CC) $(CFLAGS) -c $^
	ar rcs $@ hot.o helper.o
	rm hot.o helper.o
MAKE
tunes_through_make
