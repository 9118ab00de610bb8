#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

cat >clang-tune.conf <<'CONF'
[small]
run = ./app
[Large one]
run = ./app across
weight = 3
CONF
make
tune_wins
answer "[(w['name'], round(w['speedup'])) for w in workloads] == [('small', 2), ('Large one', 4)]"
answer "abs(speedup - 2 ** 0.25 * 4 ** 0.75) < 0.001"
exits 0 clang-tune clean
make

# The mean would gain, but one workload loses.
cat >>clang-tune.conf <<'CONF'
[backwards]
run = ./app | sed -e 's/time: 100/time: 40/'
CONF
tune
answer "not accepted and refused == {'slows-a-workload': 1}"
tune_wins -- ./app
answer 'workloads == []'
