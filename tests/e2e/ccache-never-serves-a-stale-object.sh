#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"
unset "${!CCACHE_@}"
export CC='ccache clang-tune' CCACHE_DIR=$tmp/ccache

hits() { ccache --print-stats | awk '/cache_hit/ { sum += $2 } END { print sum }'; }
rebuild() {
  rm -f ./*.o app
  make
}

# Ccache does not trust files that are only a moment old.
touch -d '1 minute ago' ./*
make
rebuild
equal "$(hits)" 3
tune_wins -- ./app
make
takes "$TUNED" ./app
state_is hot.c tuned
rebuild
takes "$TUNED" ./app
equal "$(hits)" 6

exits 0 clang-tune clean
make
takes "$PLAIN" ./app
cmp <(ccache clang-tune -O3 -E hot.c) <(clang -O3 -E hot.c)
