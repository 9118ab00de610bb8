#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

python3 - >>helper.c <<'END'
print("static unsigned last;")
for n in range(45):
    steps = "".join(f"x = (x ^ x >> {i % 13 + 1}) * {n + 2 * i + 3} + last;" for i in range(250))
    print(f"__attribute__((noinline)) static unsigned part{n}(unsigned x) {{ {steps} return last = x; }}")
print("#include <stdio.h>\n#include <stdlib.h>")
print("__attribute__((constructor)) static void first(void) { unsigned x = 1;")
print("for (int i = 0; i < 2000; i++) x = part0(x);")
print('if (getenv("COLD")) {', *(f"x = part{n}(x);" for n in range(45)), '} printf("%u\\n", x); }')
END
make
expected=$(COLD=1 ./app across | sed "s/time: .*/time: $MERGED/")
build_tuned across
equal "$(COLD=1 ./app across)" "$expected"
(($(find "$XDG_CACHE_HOME/clang-tune/merged" -name 'llvmcache-*' | wc -l) >= 4)) || fail "it was not split"
