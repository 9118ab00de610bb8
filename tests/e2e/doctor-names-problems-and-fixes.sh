#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

exits 0 clang-tune doctor --json
answer "[c['name'] for c in checks if c['ok']] == 'clang linker lld knowledge counters profiling plugin polly timing'.split()"

cmake --install "$TEST_BUILD_DIR" --prefix "$tmp/prefix" >/dev/null
rm "$tmp/prefix/lib/clang-tune/passes.so"
exits 1 "$tmp/prefix/bin/clang-tune" doctor --json
answer "[c['name'] for c in checks if not c['ok'] and c['fix']] == ['plugin', 'polly']"
