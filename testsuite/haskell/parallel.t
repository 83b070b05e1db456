#!/bin/sh
# With several capabilities and OS threads, a program prints the same as on GHC's threaded runtime.
. "$SOURCE/testsuite/haskell/haskell.sh"

# GHC writes the object file of a C source beside it.
cp "$SOURCE"/testsuite/haskell/parallel/* .
require_success "$GHC" -v0 -O2 -threaded -rtsopts -package-env=- -outputdir objects Main.hs threads.c -o with-ghc
assert_success 'the program builds' "$REPRISE" build Main.hs threads.c -o with-reprise

# Usage: compare_with_ghc MODE CAPABILITY_COUNT...
compare_with_ghc() {
  mode=$1
  shift
  for count; do
    require_success ./with-ghc "$mode" +RTS "-N$count" >expected
    run_command ./with-reprise "$mode" +RTS "-N$count"
    assert_last_run "$mode matches GHC with -N$count" 0 expected /dev/null
  done
}

for mode in capabilities bound blocking callbacks; do compare_with_ghc $mode 1 2; done
for mode in sparks counters thunks process; do compare_with_ghc $mode 2 4; done
# GHC's runtime frees the arguments while other threads read them.
assert_stdout 'threads set and read the arguments concurrently' True ./with-reprise arguments +RTS -N2
# shellcheck disable=SC2016 # for the inner shell
assert_success 'a program exits while its tasks return from safe calls' \
  sh -c 'for _ in $(seq 200); do ./with-reprise blocking +RTS -N8 || exit; done'
done_testing
