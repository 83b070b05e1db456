#!/bin/sh
# Descriptors, exit and runtime options in a Haskell program.
. "$SOURCE/testsuite/haskell/haskell.sh"

assert_success 'the program builds' "$REPRISE" build -O0 "$SOURCE/testsuite/haskell/os/Main.hs" -o program
assert_stdout 'a reused descriptor number wakes no thread' '(Nothing,Nothing)' ./program reuse
assert_stdout 'sleeping needs no free descriptor' ok sh -c 'ulimit -n 64 && exec ./program exhausted'
assert_stdout 'sleeping works after all descriptors are closed' ok ./program close-all
assert_equal 'C finalisers run in order at exit' "$(./program order | xargs)" 'first second third'
run_command env --default-signal=INT ./program interrupt +RTS -s
assert_equal 'Ctrl-C runs C finalisers, and then kills' "$status $(cat "$stdout")" '130 finalised'
assert_success 'Ctrl-C prints the statistics' grep -q 'minor collections' "$stderr"
run_command env --default-signal=INT ./program interrupt +RTS --install-signal-handlers=no
assert_equal 'without signal handlers, Ctrl-C kills at once' "$status $(cat "$stdout")" '130 '
assert_failure 'a callback after shutdown is reported' 'has shut down' ./program late-callback
assert_failure 'hs_free_stable_ptr after shutdown is reported' 'has no runtime' ./program late-free
assert_stdout 'freeing a null stable pointer has no effect' ok ./program null
assert_stdout "the C symbols of GHC's runtime are defined" ok ./program symbols
assert_stdout 'GHC.Stats shows that pinned pages are shared' '(True,1,0)' ./program pinned +RTS -T
assert_failure 'GHC.Stats needs -T' 'stats not enabled' ./program pinned
assert_failure '-with-rtsopts in a pragma sets runtime options' 'overflow' ./program deep
assert_stdout 'GHCRTS overrides -with-rtsopts' 500000500000 env GHCRTS=-K1g ./program deep

echo 'import System.Environment; main = getArgs >>= print' >Arguments.hs
assert_stdout '-rtsopts in REPRISE_GHC_FLAGS takes effect' '["+RTS"]' \
  env REPRISE_GHC_FLAGS=-rtsopts=ignore "$REPRISE" run -O0 Arguments.hs +RTS
done_testing
