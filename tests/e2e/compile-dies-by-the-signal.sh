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

# Ctrl-C at a terminal reaches clang without us, and ends the call too.
python3 - "$tmp/pipe.h" <<'PYTHON'
import os, pty, signal, sys
child, terminal = pty.fork()
if child == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvp("clang-tune", ["clang-tune", "-O3", "-include", sys.argv[1], "-c", "hot.c", "-o", "last.o"])
with open(sys.argv[1], "w"):
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGINT
PYTHON
equal "$(find . -name 'last*')" ''
