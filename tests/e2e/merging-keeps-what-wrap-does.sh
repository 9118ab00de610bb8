#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# report.c is hot and defines `report`. Only a call from another object is wrapped.
cat >report.c <<'END'
#include <stdio.h>
void relay(const char *text);
unsigned spin(unsigned x) { for (int i = 0; i < 8; i++) x = x * 7 + 1; return x; }
__attribute__((noinline)) void report(const char *text) { puts(text); }
void finish(void) { relay("relayed"); }
END
cat >wrap.c <<'END'
#include <stdio.h>
void __real_report(const char *text), finish(void);
void __wrap_report(const char *text) { printf("wrapped "), __real_report(text); }
__attribute__((destructor)) static void last(void) { finish(); }
END
printf '%s\n' 'void report(const char *), relay(const char *);' 'unsigned spin(unsigned);' >>program.h
echo 'void relay(const char *text) { report(text); }' >>helper.c
edit helper.c 's/  return __builtin/  *state = spin(*state);\n&/'
clang-tune -O3 -c ./*.c
clang-tune ./*.o -Wl,--wrap=report -o app
tune_wins -- ./app across
hot_units_are helper.c hot.c report.c
clang-tune -O3 -c ./*.c
for linker in bfd gold lld mold; do
  clang-tune -fuse-ld=$linker ./*.o -Wl,--wrap=report -o app
  equal "$(./app across | tail -n 2)" "time: $MERGED"$'\n'"wrapped relayed"
done
