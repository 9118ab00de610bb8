#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >meson.build <<'MESON'
project('app', 'c', default_options: ['buildtype=release'])
executable('app', 'main.c', link_with: static_library('work', 'hot.c', 'helper.c'))
MESON
env -u CC -u CXX meson setup build --native-file "$TEST_BUILD_DIR/share/clang-tune/native.ini"
ninja -C build
tune_wins -- build/app
ninja -C build
takes "$TUNED" build/app
ninja_is_idle -C build
exits 0 clang-tune status --check
