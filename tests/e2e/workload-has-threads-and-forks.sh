#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >main.c <<'C'
#include "program.h"
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
int main(void) {
  if (fork() != 0)
    return wait(NULL) < 0;
  struct Work done[4];
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < 4; i++)
    done[i] = work(0);
  printf("result: %u\ntime: %d\n", done[3].result % 10000000, 100 >> done[1].profiled);
}
C
make CFLAGS='-O3 -fopenmp'
tune_wins -- ./app
make CFLAGS='-O3 -fopenmp'
takes "$TUNED" ./app
