#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# Only a compiler that sees every use of `factor` knows its value.
cat >lone.c <<'END'
#include <stdio.h>
unsigned factor;
int main(void) {
  unsigned sum = 0;
  for (unsigned round = 0; round < 100; round++)
    sum = sum * (factor + 31) + round;
  printf("result: %u\ntime: %d\n", sum, __builtin_constant_p(factor) ? 25 : 100);
}
END
clang-tune -O3 -fcommon lone.c -o lone
result=$(./lone | head -n 1)
tune_wins --evaluations 6 -- ./lone
clang-tune -O3 -fcommon lone.c -o lone
equal "$(./lone)" "$result"$'\n'"time: 25"
state_is lone.c tuned 'merged into lone'

echo 'extern unsigned factor; __attribute__((constructor)) void early(void) { factor = 2; }' >user.c
clang -O3 -fcommon lone.c user.c -o expected
clang-tune -O3 -fcommon lone.c user.c -o lone
equal "$(./lone)" "$(./expected)"
