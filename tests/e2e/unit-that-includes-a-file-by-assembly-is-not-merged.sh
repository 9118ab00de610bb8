#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo old >banner.txt
cat >>helper.c <<'END'
#include <stdio.h>
__asm__(".pushsection .rodata\nbanner: .incbin \"banner.txt\"\n.byte 0\n.popsection");
extern const char banner[];
__attribute__((constructor)) static void first(void) { fputs(banner, stdout); }
END
build_tuned across
echo new >banner.txt
make -B
equal "$(./app across | sed 2d)" "new"$'\n'"time: $TUNED"
