#!/bin/sh
# -O2 links all source modules into one, and gives the same results as -O1.
. "$SOURCE/testsuite/harness/tap.sh"

cat >Even.stg <<'STG'
module Even (isEven, Shape, describe, neverCalled);
import Odd;
data Shape = Circle ptr | Square;
label = "even";
isEven n = if n == 0 then True else isOdd (n - 1);
describe shape = case shape of { Circle _ -> label; Square -> "square" };
neverCalled n = n + 987654321;
STG
cat >Odd.stg <<'STG'
module Odd (isOdd, getLabel);
import Even;
label = "odd";
getLabel () = label;
isOdd n = if n == 0 then False else isEven (n - 1);
twice n::word () -> word = n +# n;
foreign export twice (int64) -> int64 = "twice";
STG
cat >main.stg <<'STG'
import Even;
import Odd;
foreign safe callTwice (int64) -> int64 = "call_twice";
main () = do { print (isEven 10); putStrLn (describe (Circle 1)); putStrLn (getLabel ()); print (I# (callTwice 21#)) };
STG
echo 'long twice(long); long call_twice(long n) { return twice(n); }' >call.c
expected='True
even
odd
42'

for level in -O1 -O2; do
  assert_stdout "$level: cyclic imports, equal private names and an export from an imported module work" \
    "$expected" "$REPRISE" run "$level" call.c main.stg
done

require_success "$REPRISE" dump -O2 --stage=normalise main.stg >program
assert_success 'the whole program has the definitions of an imported module' grep -q '^Odd.isOdd' program
assert_no_match 'it has no unreachable definition' 987654321 program
require_success "$REPRISE" dump --stage=normalise main.stg >module
assert_no_match 'dump prints only the module by default' '^Odd.isOdd' module

sed -i 's/"odd"/"edited"/' Odd.stg
require_success "$REPRISE" build main.stg call.c -o program
assert_stdout 'an edit to an imported module is not hidden by the cache' "$(echo "$expected" | sed s/odd/edited/)" ./program

echo 'broken = missing;' >>Odd.stg
assert_failure 'an error in an unreachable definition is reported' 'Odd.stg:8:10' "$REPRISE" build main.stg call.c -o other
assert_success 'and no program is written' test ! -e other
done_testing
