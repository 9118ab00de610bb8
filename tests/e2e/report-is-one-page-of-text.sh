#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

exits 1 clang-tune report
mv hot.c '<b>&.c'
build() { clang-tune -O3 ./*.c -o app; }
build
tune_wins --evaluations 8 -- ./app
exits 0 clang-tune report -o page.html
for part in 'Whole program</span><b>2.00x' '<span>step</span>' '&lt;b&gt;&amp;.c' 'predicted speedup' \
  'this program' 'Refused candidates'; do
  has "$part" page.html
done
lacks '<b>&|src=|href=|<script' page.html

# A colleague has only the cache.
XDG_CACHE_HOME=$tmp/other exits 0 clang-tune report -o page.html
has '<b>2.00x' page.html

exits 0 clang-tune clean
rm -r .clang-tune
build
tune_refuses crashed -- ./app crash
exits 0 clang-tune report -o page.html
has '<summary>1 crashed' page.html
