#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"
. "$(dirname "$0")/support/slurm.sh"

make
tune_wins --executor slurm --evaluations 4 --partition main --time-limit 5 -- ./app across
answer 'round(speedup) == 4 and evaluations == 4'
make
takes "$MERGED" ./app across
scontrol show job >"$out"
has 'TimeLimit=00:05:00' "$out"
lacks 'OverSubscribe=(OK|YES)|ArrayTaskId=3' "$out"
equal "$(find "$XDG_CACHE_HOME" -name 'slurm-*')" ''

exits 0 clang-tune clean
rm -r .clang-tune
make
tune_refuses wrong-output --executor slurm --constraint first -- ./app write
[ ! -e written.txt ] || fail "the workload's file was left"

tune_rejects 'sbatch failed.*nvalid partition' --executor slurm --partition none -- ./app
tune_rejects 'never start|time limit' --executor slurm --time-limit 90 -- ./app
exits 1 env PATH="$TEST_BUILD_DIR/bin" clang-tune tune --executor slurm -- ./app
has 'needs scontrol on PATH' "$err"
