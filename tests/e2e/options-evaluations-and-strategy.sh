#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

make
tune --strategy random --seed 7 --evaluations 3 -- ./app
answer 'evaluations == 3'
tune --strategy hybrid --evaluations 2 -- ./app
answer 'evaluations <= 2'
for strategy in best10 Best-All; do
  tune --strategy $strategy --evaluations 2 --clustering em --clusters 30-35 -- ./app
  answer '1 <= evaluations <= 2'
done
tune --strategy predictor --threshold 10% --evaluations 6 --budget 6s -- ./app
answer 'evaluations >= 3'
exits 2 clang-tune tune --clusters 15-10 -- ./app
exits 2 clang-tune tune --threshold many -- ./app
