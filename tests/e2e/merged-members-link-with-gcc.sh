#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
takes "$MERGED" ./app across
gcc main.o hot.o helper.o -o linked
takes "$TUNED" ./linked across
