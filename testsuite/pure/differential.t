#!/bin/sh
# A random pure program prints the same however it is compiled. SEED picks other programs.
# shellcheck source=../harness/tap.sh
. "$SOURCE/testsuite/harness/tap.sh"

seed=${SEED:-1}

# compare_with_unoptimised COUNT OPTION...
compare_with_unoptimised() {
  seed=$((seed + 1))
  require_success "$BUILD/obj/testsuite/pure/generate" "$seed" "$1" >modules
  awk '/^module/ { file = $2; sub(/;/, "", file) } { print >(file ".stg") }' modules
  shift
  assert_success "seed $seed${*:+ with $*}: every pass leaves valid code" "$REPRISE" dump Main.stg --stage=static "$@"
  require_success "$REPRISE" run -O0 Main.stg >expected
  assert_stdout "seed $seed${*:+ with $*}: the output matches that of -O0" "$(cat expected)" \
    "$REPRISE" run --runtime=debug "$@" Main.stg +RTS -DS -A2k -ki1 -kc1k -RTS
}

compare_with_unoptimised 20
compare_with_unoptimised 20 --unchecked
passes=$("$BUILD/obj/testsuite/model/model" passes)
assert_not_empty 'the optimiser has optional passes' "$passes"
for pass in $passes; do
  compare_with_unoptimised 4 --unchecked --no-opt="$pass"
done
compare_with_unoptimised 4 --backend=c
done_testing
