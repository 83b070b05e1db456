#!/bin/sh
# Random programs do on the runtime what they do on the reference machine.
. "$SOURCE/testsuite/model/common.sh"

assert_matches_model 'the checked interpreter matches the model' \
  interpret 1 100 200 "$BUILD/obj/testsuite/model/interpreter"
assert_success 'the interpreter builds unchecked' build_interpreter --unchecked
assert_matches_model 'the unchecked interpreter matches the model' interpret 101 40 200 ./interpreter
done_testing
