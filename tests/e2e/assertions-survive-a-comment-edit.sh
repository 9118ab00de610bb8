#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

edit hot.c 's/^  return done;/  assert(across < 2);\n&/; 1i #include <assert.h>'
build_tuned across
edit hot.c '1i // A comment.'
make
takes "$MERGED" ./app across
