#!/usr/bin/env bash
. "$(dirname "$0")/support/common.sh"

build_tuned
original=$(cat hot.c)

# carries SHARE SED-SCRIPT: the profile still makes the call hot, and this much is as verified.
carries() {
  echo "$original" >hot.c
  edit hot.c "$2"
  state_is hot.c carried 'hot.c was edited'
  make
  takes "$TUNED" ./app
  state_is hot.c carried 'its code changed'
  answer "$1"
}
carries 'verifiedShare == 1' '/^struct Work work/i int added(void) { return 1; }'
carries 'verifiedShare == 1' 's/\bstep\b/stride/'
carries '0.9 < verifiedShare < 1' 's/spare = 0/spare = 1/'
carries '0.9 < verifiedShare < 1' 's/^ *done.profiled =/if (across > 5) return done;\n&/'
carries 'verifiedShare < 0.1' 's/^ *.state += folded;/if (constant == 9) return 0;\n&/'

echo "$original" >hot.c
edit program.h 's/^struct Work {/&\n  long added;/'
edit hot.c 's/{1, 0, 0}/{.result = 1}/'
make -B
takes "$TUNED" ./app
