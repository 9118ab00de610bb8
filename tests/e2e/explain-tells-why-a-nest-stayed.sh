#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >nest.c <<'C'
#include <stdio.h>
unsigned cells[300][300];
__attribute__((noinline)) void accumulate(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) {
      if (cells[i][j] == 77) return;
      cells[i][j] += cells[i][j - 1] / 3 + 100;
    }
}
int main(int count, char **words) {
  for (int round = 0; round < 20; round++) accumulate(299 + count);
  printf("result: %u\ntime: 100\n", cells[9][299]);
}
C
clang-tune -O3 nest.c -o nest
tune -- ./nest
answer 'not accepted'
exits 0 clang-tune explain nest.c
has '^  accumulate at nest.c:3' "$out"
has 'loop at 4: not widened, since it can be left early' "$out"
