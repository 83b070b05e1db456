#!/bin/sh
# Random streaming programs take constant space, and no pass makes one grow.
. "$SOURCE/testsuite/harness/tap.sh"
. "$SOURCE/testsuite/space/measure.sh"

require_success generate_program stg >streams.stg
sed -n 's/^-- constant: //p' streams.stg >expected.constant

require_success "$REPRISE" build streams.stg -O0 -o unoptimised
compare_space_usage streams.stg unoptimised expected
require_success "$REPRISE" build streams.stg -o optimised
compare_space_usage streams.stg optimised unoptimised
require_success "$REPRISE" build streams.stg --unchecked -o unchecked
compare_space_usage streams.stg unchecked unoptimised

# These passes can mask a leak that another pass introduces. PASSES names others.
for pass in ${PASSES:-inline attempt}; do
  require_success "$REPRISE" build streams.stg --unchecked --no-opt="$pass" -o "no-$pass"
  compare_space_usage streams.stg "no-$pass" unoptimised
done

cat >leak.stg <<'END'
main () = let xs = range 1 (readInt (getArgs () !! 1)) in print (sum xs + length xs);
END
require_success "$REPRISE" build leak.stg -o leak
case_count=1
measure_cases leak
assert_equal 'the measurement detects a known leak' "$? $(cat leak.constant)" '0 '
done_testing
