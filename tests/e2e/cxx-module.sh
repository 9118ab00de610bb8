#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

echo 'export module answer; export int answer() { return 42; }' >answer.cppm
echo 'import answer; int ask() { return answer(); }' >ask.cpp
echo '-fmodule-file=answer=answer.pcm' >ask.modmap
plus=++ same_as_clang -std=c++20 -O3 -fmodule-output -c answer.cppm
plus=++ same_as_clang -std=c++20 -O3 @ask.modmap -c ask.cpp
make main.o hot.o helper.o
clang-tune++ ./*.o -o app
tune_wins --apply -- ./app
takes "$TUNED" ./app
