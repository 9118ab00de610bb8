#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >bench.cpp <<'CPP'
#include <benchmark/benchmark.h>
#include <string>
extern "C" {
#include "program.h"
}
static void run(benchmark::State &state) {
  Work done{};
  for (auto _ : state)
    done = work(0);
  state.SetLabel("result " + std::to_string(done.result) + " time: " +
                 std::to_string(100 >> done.profiled));
}
BENCHMARK(run)->Iterations(20);
BENCHMARK_MAIN();
CPP
build() { make hot.o helper.o && clang-tune++ -O3 bench.cpp hot.o helper.o -lbenchmark -o bench; }
build
tune_wins --exclude bench.cpp --ignore '^(Load Average|Run on).*' -- ./bench
hot_units_are hot.c
build
exits 0 ./bench
has "time: $TUNED" "$out"
