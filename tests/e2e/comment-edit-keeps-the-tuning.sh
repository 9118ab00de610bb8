#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned across
edit hot.c '1i // A comment.'
make
takes "$MERGED" ./app across
state_is hot.c tuned
