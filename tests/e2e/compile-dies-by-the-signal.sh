#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
# Clang waits at the pipe, so the signal surely comes in the middle of the compile.
mkfifo "$tmp/pipe.h"
for source in main.c hot.c; do
  for signal in INT TERM KILL; do
    python3 - "$source" "SIG$signal" "$tmp/pipe.h" <<'PYTHON'
import signal, subprocess, sys
source, number, pipe = sys.argv[1], signal.Signals[sys.argv[2]], sys.argv[3]
signal.signal(signal.SIGINT, signal.default_int_handler)
call = subprocess.Popen(["clang-tune", "-O3", "-include", pipe, "-c", source, "-o", "new.o"],
                        stderr=subprocess.PIPE)
with open(pipe, "w"):
    call.send_signal(number)
    # The stream ends only when clang has gone too.
    assert call.communicate()[1] == b""
assert call.returncode == -number, call.returncode
PYTHON
    [ ! -e new.o ] || fail "the compile went on"
  done
done
