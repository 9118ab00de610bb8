#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# A multiply-add of run-time values takes nothing from the choices.
echo 'double blend(double x, double y) { return x * y - y * x; }' >>hot.c
build_tuned
takes "$TUNED" ./app
has '"pinsArithmetic": *true' .clang-tune/profiles/hot.c.jsonl

edit hot.c 's/spare = 0/spare = 1/'
make
takes "$TUNED" ./app

# Here clang's own inlining decides the last bit, so the profile may not change that inlining.
echo 'double known(void) { return blend(0.1, 0.7); }' >>hot.c
same_as_clang -O3 -c hot.c
exits 0 clang-tune clean
make
tune -- ./app
has 'floating-point results of hot.c depend' "$err"
make
takes "$PLAIN" ./app
