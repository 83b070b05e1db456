#!/bin/sh
# Mutation tests: the model detects bugs that are injected into a copy of the runtime's source.
. "$SOURCE/testsuite/model/common.sh"

[ -n "${SLOW_TESTS-}" ] || skip_all 'compiles mutated runtimes; set SLOW_TESTS=1'

files_differ() {
  cmp "$1" "$2"
  [ $? = 1 ]
}

# assert_mutation_detected NAME FILE SED-SCRIPT: the copy is linked first, so it overrides the original.
assert_mutation_detected() {
  sed "$3" "$SOURCE/$2" >mutant.c
  assert_success "$1: the patch applies" files_differ "$SOURCE/$2" mutant.c || return 0
  assert_success "$1: the mutant builds" build_interpreter mutant.c -I "$SOURCE" -D RP_DEBUG -D _GNU_SOURCE
  rm -f failure.stg failure.stdout
  run_command "$model" interpret 1 100 200 ./interpreter
  assert_equal "$1: the model detects the mutant" "$status" 1
  assert_success "$1: the failure is shrunk" [ "$(wc -l <failure.stg)" -le 100 ]
  assert_stdout "$1: the unmodified runtime passes the shrunk test" "$(cat failure.stdout)" \
    "$REPRISE" run -i "$SOURCE/testsuite/model" failure.stg +RTS -C1000000
}

assert_mutation_detected "a resume forgets the resumer's mask" rts/control/resume.c \
  's/^ *cap->mask;$/0;/'
assert_mutation_detected 'a relink hides the control frames' rts/control/thaw.c \
  's/thaw.first_control - thaw.from/thaw.to - thaw.from/'
assert_mutation_detected "a relink forgets the resumer's mask" rts/control/thaw.c \
  's/if (thaw.last_mask != RP_NO_MASK_FRAME)/if (false)/'
done_testing
