#!/bin/sh
# Each allocation fails in turn, as in testsuite/faults.
. "$SOURCE/testsuite/haskell/haskell.sh"
. "$SOURCE/testsuite/faults/allocation_failure.sh"

cat >Main.hs <<'END'
main :: IO ()
main = do
  writeFile "number" (show (3 ^ (200000 :: Int) `div` 7 ^ (50000 :: Int) :: Integer))
  readFile "number" >>= print . length
END
assert_success 'the program builds' \
  "$REPRISE" build Main.hs -D_GNU_SOURCE "$SOURCE/testsuite/faults/allocation_failure.c" -o program
assert_success 'the program handles the failure of any single allocation' fail_each_allocation one 53170 ./program
assert_success 'the program handles the failure of all allocations from any point' \
  fail_each_allocation all 53170 ./program
done_testing
