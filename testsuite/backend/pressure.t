#!/bin/sh
# Random programs with more live values than registers print the same with both back ends.
# There are COUNT programs, with consecutive seeds from SEED.
. "$SOURCE/testsuite/backend/common.sh"

# assert_same_checksums OPTION...: the program prints $expected, even if it collects often.
assert_same_checksums() {
  assert_stdout "seed $seed: the checksums match those of unoptimised C with $*" "$expected" \
    "$REPRISE" run --runtime=debug "$@" foreign.o "$objects/checksum.o" main.stg +RTS -DS -A4k -RTS
}

function_count=12
first_seed=${SEED:-1}
for seed in $(seq "$first_seed" $((first_seed + ${COUNT:-4} - 1))); do
  require_success "$objects/pressure" "$seed" "$function_count"
  # shellcheck disable=SC2046 # a list of words
  require_success $(get_config_value CC) -std=gnu23 -O1 -I "$SOURCE" -c foreign.c
  expected=$("$REPRISE" run --backend=c -O0 foreign.o "$objects/checksum.o" main.stg)
  assert_equal "seed $seed prints a checksum for each function" "$(echo "$expected" | wc -l)" "$function_count"
  # The C compiler takes most of the time, so it optimises only one program.
  [ "$seed" != "$first_seed" ] || assert_same_checksums --backend=c
  has_native_backend || continue
  assert_same_checksums --backend=x86-64
  assert_same_checksums --backend=x86-64 -O0
  assert_same_checksums --backend=x86-64 --unchecked
  assert_same_checksums --backend=x86-64 --pic --debug
done
done_testing
