#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
echo broken >.clang-tune/links/app.json
same_as_clang -O3 main.o hot.o helper.o -o app
takes "$TUNED" ./app across
state_is hot.c tuned 'by itself'
tune_rejects 'clang-tune clean' -- ./app across
