#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

sed 's/^model name.*/model name\t: Another/' /proc/cpuinfo >"$tmp/cpuinfo"
unshare -m mount --bind "$tmp/cpuinfo" /proc/cpuinfo || exit 77
# shellcheck disable=SC2016,SC2034
second_node=(unshare -m sh -c 'mount --bind "$0" /proc/cpuinfo && exec "$@"' "$tmp/cpuinfo")
. "$(dirname "$0")/support/slurm.sh"

make
tune_wins --executor slurm --evaluations 3 -- ./app across
equal "$(grep -c 'which has another CPU' "$err")" 1
scontrol show job >"$out"
has 'ExcNodeList=n[12]' "$out"
