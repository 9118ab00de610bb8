#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

unset CLANG_TUNE_BUDGET
make
tune_wins -- ./app
has 'tuning for up to 60 s;' "$err"

# A front end that takes long, which the build's record shows.
cat >>hot.c <<'END'
#define TEN(code) code code code code code code code code code code
TEN(TEN(TEN(TEN(TEN(TEN(_Static_assert(1, "");))))))
END
make
tune_rejects 'budget of 1 s ran out.*--budget [0-9]+s' --budget 1s -- ./app
