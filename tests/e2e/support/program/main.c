#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  const struct Work done = work(strcmp(mode, "across") == 0);
  if (done.profiled && strcmp(mode, "crash") == 0)
    abort();
  while (done.profiled && strcmp(mode, "hang") == 0)
    pause();
  if (done.profiled && strcmp(mode, "chatter") == 0)
    puts("note: a recipe is in force");
  if (strcmp(mode, "write") == 0) {
    FILE *file = fopen("written.txt", "w");
    if (!file)
      return 1;
    fputs(done.profiled ? "wrong\n" : "right\n", file);
    fclose(file);
  }
  printf("result: %u\ntime: %d\n", done.result % 10000000, 100 >> (done.profiled + done.merged));
  return 0;
}
