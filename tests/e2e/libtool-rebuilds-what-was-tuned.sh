#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# As `configure` would make it.
sed 's/^CC=.*/CC=clang-tune/' "$(command -v libtool)" >ltscript
cat >Makefile <<'MAKE'
LIBTOOL = bash ltscript --tag=CC
app: main.c libwork.la ; $(LIBTOOL) --mode=link $(CC) -O3 $(KIND) $^ -o $@
libwork.la: hot.lo helper.lo ; $(LIBTOOL) --mode=link $(CC) $(KIND) -rpath /opt/lib $^ -o $@
%.lo: %.c ; $(LIBTOOL) --mode=compile $(CC) $(KIND) -O3 -fno-semantic-interposition -c $<
MAKE
for KIND in -static -shared; do
  export KIND
  rm -rf .libs .clang-tune ./*.lo ./*.o
  make
  tune_wins --program app -- ./app
  make
  takes "$TUNED" ./app
  make_is_idle
done
