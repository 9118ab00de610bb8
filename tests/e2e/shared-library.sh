#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >Makefile <<'MAKE'
CFLAGS = -O3
CFLAGS += -fPIC -fvisibility=protected
app: main.o libwork.so
	$(CC) -o $@ main.o -L. -lwork '-Wl,-rpath,$$ORIGIN'
main.o: CFLAGS = -O3
libwork.so: hot.o helper.o
	$(CC) -shared -o $@ $^
MAKE
tunes_through_make
