#!/bin/sh
# A random streaming program that takes constant space on stock GHC does so here too.
. "$SOURCE/testsuite/haskell/haskell.sh"
. "$SOURCE/testsuite/space/measure.sh"

require_success generate_program haskell >Streams.hs
for level in -O0 -O2; do
  require_success "$GHC" -v0 -w "$level" -rtsopts -outputdir "objects$level" Streams.hs -o "ghc$level"
  assert_success "GHC's program runs at $level" measure_cases "ghc$level"
  require_success "$REPRISE" build "$level" -D REPRISE Streams.hs -o "reprise$level"
  compare_space_usage Streams.hs "reprise$level" "ghc$level"
done

require_success env REPRISE_GHC_FLAGS=-O2 "$REPRISE" build -O0 -D REPRISE Streams.hs -o no-passes
compare_space_usage Streams.hs no-passes ghc-O2
assert_success 'no pass makes a case grow' check_no_new_leak Streams.hs reprise-O2 no-passes
done_testing
