#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

printf '#include <vector>\nint sum(std::vector<int> &v) { return v.at(0) + v.at(1); }\n' >sum.cpp
for flags in -O0 -O2 '-O3 -g' '-O3 -flto=thin'; do
  read -ra words <<<"$flags"
  same_as_clang "${words[@]}" -c hot.c
  plus=++ same_as_clang "${words[@]}" -c sum.cpp
done
same_as_clang -O3 main.c hot.c helper.c -o app
