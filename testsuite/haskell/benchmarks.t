#!/bin/sh
# The Haskell benchmarks give the right outputs on their small inputs.
. "$SOURCE/testsuite/haskell/haskell.sh"

for group in haskell-effects haskell-effect-library haskell-lazy haskell-held-out haskell-parallel; do
  assert_success "the programs of $group have the expected outputs" \
    "$SOURCE/testsuite/bench/peers" -b "$BUILD" -s -p none "$group"
done
done_testing
