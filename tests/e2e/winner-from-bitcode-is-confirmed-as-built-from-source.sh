#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

# Trials of a unit that is slow to parse start from its bitcode. A line that is added after the
# profile leaves the digest as it is, but gives the build from source other code than the trial's.
seq -f 'typedef int Filler%.0f;' 300000 >>hot.c
sed -i '1a void note(const char *file, int line);' hot.c
sed -i 's/^  return done;/  note(__FILE__, __LINE__);\n&/' hot.c
printf '%s\n' 'void note(const char *file, int line) { if (getenv("SHOW_LINE")) printf("%d\n", line); }' >>main.c
make

# with_line_added COMMAND...: the first run of the baseline waits until the line is there.
with_line_added() {
  rm -f "$tmp/added"
  (eventually compgen -G "$TMPDIR/clang-tune-*/builds" && sed -i '1i // One more line.' hot.c && touch "$tmp/added") &
  "$@" --run "while [ -d $TMPDIR/clang-tune-*/builds ] && [ ! -e $tmp/added ]; do sleep 0.01; done; ./app"
  wait
}

# Only the build from source prints the new line number.
SHOW_LINE=1 with_line_added tune_refuses wrong-output
make
with_line_added tune_wins
make
takes "$TUNED" ./app
