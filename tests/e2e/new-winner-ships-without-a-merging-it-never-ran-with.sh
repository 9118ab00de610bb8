#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# `./app other` spends its time in a fourth unit, and none in those that get merged.
sed 's/work(/otherWork(/; s/step/otherStep/' hot.c >other.c
echo 'struct Work otherWork(int across);' >>program.h
sed -i 's/done = work(/done = strcmp(mode, "other") == 0 ? otherWork(0) : work(/' main.c
sed -i 's/helper.o/& other.o/' Makefile

build_tuned across
takes "$MERGED" ./app across
build_tuned other
takes "$TUNED" ./app other
takes "$TUNED" ./app across
