#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo '-c hot.c' >inner.rsp
echo '-O3 @inner.rsp' >outer.rsp
same_as_clang @outer.rsp
echo 'main.o hot.o helper.o -o app' >link.rsp
clang-tune -O3 -c main.c helper.c
clang-tune @link.rsp
rm link.rsp
tune_wins -- ./app
like_clang @outer.rsp
links_to "$TUNED" hot.o

seq 300000 | sed 's/.*/-w/' >>outer.rsp
like_clang @outer.rsp
links_to "$TUNED" hot.o
