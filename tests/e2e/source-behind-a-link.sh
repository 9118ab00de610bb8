#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

mkdir real
mv hot.c real/kernel.c
ln -s real/kernel.c hot.c
tunes_through_make
