#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cmake --install "$TEST_BUILD_DIR" --prefix "$tmp/first prefix"
mv "$tmp/first prefix" "$tmp/second \$# prefix"
export PATH="$tmp/second \$# prefix/bin:$PATH"
! grep -rlF "$TEST_BUILD_DIR/lib" "$tmp/second \$# prefix" || fail "the build folder is named"
build_tuned across
takes "$MERGED" ./app across
exits 0 clang-tune kb
