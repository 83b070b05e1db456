#!/bin/sh
# The shortest soak test: one memory spike, with a series of rounds before and after it.
. "$SOURCE/testsuite/harness/tap.sh"

run_command "$SOURCE/testsuite/soak/run" "$BUILD" 0
assert_equal 'the results are correct, and memory use returns to its baseline' "$status $(cat "$stderr")" '0 '
assert_equal 'all four configurations run' "$(grep -c '^50 rounds' "$stdout")" 4
done_testing
