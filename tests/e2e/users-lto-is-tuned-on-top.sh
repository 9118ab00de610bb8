#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# Without the attribute, link-time optimisation would inline the one call by itself.
edit hot.c 's/^int step/__attribute__((used)) int step/'
for kind in thin full; do
  flags="-O3 -flto=$kind -fuse-ld=lld -Qunused-arguments"
  make -B CFLAGS="$flags"
  before=$(./app across | sed -n 's/time: //p')
  tune_wins -- ./app across
  make CFLAGS="$flags"
  takes "$((before / 2))" ./app across
done
