#!/bin/sh
# usage: archive.sh INPUT
# Packs and unpacks with zpaq's LZ77, BWT and context-mixing methods. Its messages hold timings.
set -eu
for method in 2 3 4; do
	rm -f packed.zpaq unpacked
	./zpaq add packed.zpaq "$1" -method "$method" -threads 1 -until 2020-01-01 >/dev/null 2>&1
	./zpaq extract packed.zpaq "$1" -to unpacked -threads 1 >/dev/null 2>&1
	cat packed.zpaq unpacked
done
