# shellcheck shell=sh
. "$SOURCE/testsuite/harness/tap.sh"

model=$BUILD/obj/testsuite/model/model

# build_interpreter [OPTION...]: makes ./interpreter
build_interpreter() {
  "$model" interpreter >interpreter.stg &&
    "$REPRISE" build interpreter.stg -i "$SOURCE/testsuite/model" --runtime=debug -o interpreter "$@"
}

# assert_matches_model NAME ARGUMENT...: the model finds no difference. Otherwise its whole report is shown.
assert_matches_model() {
  name=$1
  shift
  "$model" "$@" >report 2>&1
  assert_success "$name" [ $? = 0 ] || sed 's/^/# /' report >&2
}
