#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

if [ -z "${IN_NAMESPACE:-}" ]; then
  unshare -rm true || exit 77
  cd "$OLDPWD"
  IN_NAMESPACE=1 unshare -rm bash "$0"
  exit
fi
mkdir .clang-tune "$XDG_CACHE_HOME"
disks=(.clang-tune "$TMPDIR" "$XDG_CACHE_HOME")
for disk in "${disks[@]}"; do mount -t tmpfs -o size=16m none "$disk"; done
trap 'umount -l "${disks[@]}"; rm -rf "$tmp"' EXIT
build_tuned
cache=$(cat .clang-tune/units/*)

for disk in "${disks[@]}"; do
  cat /dev/zero >"$disk/filler" || true
  exits 1 clang-tune tune --evaluations 2 -- ./app across
  has 'No space left|disk is full|disk I/O|make room' "$err"
  equal "$(cat .clang-tune/units/*)" "$cache"
  [ "$disk" = "$TMPDIR" ] || make -B
  takes "$TUNED" ./app
  rm "$disk/filler"
  make -B
done
tune_wins --evaluations 2 -- ./app across
