#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo '__attribute__((visibility("default"))) int limit(void) { return 1; }' >>helper.c
edit hot.c '1a int limit(void);'
edit hot.c 's/  return done;/  done.result *= limit();\n&/'
edit program.h 's/^int help/__attribute__((visibility("hidden"))) &/; s/^struct Work work.*/&\n__attribute__((visibility("hidden"))) int step(unsigned *, unsigned);/'
build() { clang-tune -O3 -fPIC -shared hot.c helper.c -o libwork.so; }
build
clang-tune -O3 main.c -L. -lwork -Wl,-rpath,"$PWD" -o app
tune_wins -- ./app across
build
takes "$MERGED" ./app across

echo 'int limit(void) { return 0; }' >own.c
clang -O3 main.c own.c -L. -lwork -Wl,-rpath,"$PWD" -o other
equal "$(./other across)" "result: 0"$'\n'"time: $MERGED"
