#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

copy_program src
printf 'all:\n\tcd src && make\n' >Makefile
touch input
CLANG_TUNE_RUN='src/app across <input' make
takes "$MERGED" src/app across
make_is_idle -C src
