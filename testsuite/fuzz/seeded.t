#!/bin/sh
# A short run of each fuzzer, from a fixed seed.
. "$SOURCE/testsuite/harness/tap.sh"

[ -n "${SLOW_TESTS:-}" ] || skip_all 'it builds the compiler again: set SLOW_TESTS=1'
command -v "$(get_config_value CLANG)" >/dev/null || skip_all "libFuzzer needs $(get_config_value CLANG)"

run_fuzzer() {
  "$SOURCE/testsuite/fuzz/run" "$BUILD" "$1" "$1" -seed=1 -runs="$2" -verbosity=0
}

assert_success 'fuzzing STG source finds no failure' run_fuzzer source 3000
assert_success 'fuzzing +RTS options finds no failure' run_fuzzer options 30000
assert_success 'fuzzing profiles finds no failure' run_fuzzer profile 3000
done_testing
