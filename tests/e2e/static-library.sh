#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >Makefile <<'MAKE'
CFLAGS = -O3
app: main.o lib/libwork.a
	$(CC) -o $@ main.o -Llib -lwork
lib/libwork.a: hot.o helper.o
	mkdir -p lib && ar rcs $@ $^
MAKE
tunes_through_make
