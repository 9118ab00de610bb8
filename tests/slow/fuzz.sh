#!/usr/bin/env bash
# Fuzzes each of our parsers for $FUZZ_SECONDS, under AddressSanitizer and UBSan.
. "$(dirname "$0")/../e2e/support/common.sh"
build=$TEST_BUILD_DIR/fuzz

CC=$TEST_CLANG CXX=$TEST_CLANG++ cmake -S "$TEST_SOURCE_DIR" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=None \
  -DCMAKE_CXX_FLAGS='-O1 -DNDEBUG -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all'
ninja -C "$build" -j "$(nproc)" fuzz-parsers

build_tuned across
parsers=(config cache base record call depfile image output)
mkdir "${parsers[@]}"
printf 'budget = 2m # why\n[a]\nrun = "./app x"\r\nignore = y\n' >config/seed
for file in .clang-tune/*/*; do grep -v '"seal"' "$file" >"cache/${file##*/}"; done
cp "$XDG_CACHE_HOME/clang-tune/base.json" base
cp "$XDG_CACHE_HOME"/clang-tune/records/*/* record
echo -n '-O3 -x c a.c -MT -E -Wp,-MD,a.d -Xclang -include -c -o a.o -lm' >call/seed
clang -MM -MP hot.c >depfile/seed
head -c 1000 app >image/seed
printf 'took 12.5 s\nsum 7\n\0took 9.25 s\nsum 7\n' >output/seed

# LLVM's containers are poisoned only in our half of the program.
export ASAN_OPTIONS=allow_user_poisoning=0
# shellcheck disable=SC2016
printf '%s\n' "${parsers[@]}" | xargs -P "$(nproc)" -I NAME env FUZZ=NAME sh -c \
  '"$0" -seed=1 -max_total_time="$1" -timeout=10 -artifact_prefix="$0-" NAME 2>NAME.log || tail -n 40 NAME.log' \
  "$build/tests/fuzz-parsers" "${FUZZ_SECONDS:-60}"
for parser in "${parsers[@]}"; do
  echo "$parser: $(grep '^Done' "$parser.log")"
  has '^Done' "$parser.log"
done
