#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

for spelling in -static --static; do
  copy_program "$tmp/with$spelling"
  cd "$tmp/with$spelling"
  sed -i "s/-o [$]@/$spelling &/" Makefile
  has " $spelling " Makefile
  tunes_through_make
done
