#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
mv "$tmp/project" "$tmp/moved"
cd "$tmp/moved"
make -B
takes "$MERGED" ./app across
state_is hot.c tuned
