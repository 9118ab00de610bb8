#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
mkdir below
printf 'run = ./app across\nonly = helper.c\n' >clang-tune.conf
cd below
tune
hot_units_are ../helper.c
cd ..
CLANG_TUNE_ONLY=hot.c tune
hot_units_are hot.c
CLANG_TUNE_ONLY=hot.c tune --only helper.c
hot_units_are helper.c

echo 'budgte = 1s' >>clang-tune.conf
exits 2 clang-tune tune
has "clang-tune.conf:3.*'budget'" "$err"
