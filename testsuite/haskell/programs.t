#!/bin/sh
# Each programs/NAME.hs prints NAME.stdout: optimised, under the heap checker, and through C at -O0.
. "$SOURCE/testsuite/haskell/haskell.sh"

for program in "$SOURCE"/testsuite/haskell/programs/*.hs; do
  name=$(basename "$program" .hs)
  set -- "$program"
  [ ! -f "${program%.hs}.c" ] || set -- "$program" "${program%.hs}.c"
  assert_success "$name builds" "$REPRISE" build "$@" -o "$name" || continue
  run_command "./$name"
  assert_last_run "$name has the expected output" 0 "${program%.hs}.stdout" /dev/null
  require_success "$REPRISE" build "$@" --runtime=debug -o "$name"
  run_command "./$name" +RTS -DS -A64k -ki1 -kc1
  assert_last_run "$name has the expected output under the heap checker" 0 "${program%.hs}.stdout" /dev/null
  require_success "$REPRISE" build "$@" --backend=c -O0 -o "$name"
  run_command "./$name"
  assert_last_run "$name has the expected output with the C back end" 0 "${program%.hs}.stdout" /dev/null
done

assert_stdout 'examples/Choose.hs has the expected output' '[2,3]' "$REPRISE" run "$SOURCE/examples/Choose.hs"
done_testing
