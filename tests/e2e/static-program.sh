#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

sed -i 's/-o \$@/-static &/' Makefile
tunes_through_make
