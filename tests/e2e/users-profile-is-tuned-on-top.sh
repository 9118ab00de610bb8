#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

clang -O3 -fprofile-generate main.c hot.c helper.c -o counting
LLVM_PROFILE_FILE=raw ./counting across
"$(dirname "$TEST_CLANG")/llvm-profdata" merge raw -o app.profdata
flags=(-O3 -fprofile-use=app.profdata)
same_as_clang "${flags[@]}" -c hot.c
make -B CFLAGS="${flags[*]}"
takes "$TUNED" ./app across
tune_wins -- ./app across
answer 'round(speedup) == 2'
make CFLAGS="${flags[*]}"
takes "$MERGED" ./app across
