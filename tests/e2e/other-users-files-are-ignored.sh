#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

[ "$EUID" = 0 ] || exit 77
build_tuned
echo 'run = touch ran' >"$tmp/clang-tune.conf"
mv .clang-tune "$tmp"
chown -R nobody "$tmp/.clang-tune" "$tmp/clang-tune.conf"

make -B
takes "$PLAIN" ./app
exits 1 clang-tune status --check --json
answer "len(ignored) == 2 and all('another user' in n and 'CLANG_TUNE_DIR' in n for n in ignored)"
exits 2 clang-tune tune
[ ! -e ran ] || fail "another user's workload was run"
CLANG_TUNE_DIR=$tmp/.clang-tune make -B
takes "$TUNED" ./app
