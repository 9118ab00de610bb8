#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# Without the attribute, link-time optimisation would inline the one call by itself.
edit hot.c 's/^int step/__attribute__((used)) int step/'
flags='-O3 -flto=thin -fuse-ld=lld -Qunused-arguments'
make CFLAGS="$flags"
takes "$PLAIN" ./app
tune_wins -- ./app
make CFLAGS="$flags"
takes "$TUNED" ./app
