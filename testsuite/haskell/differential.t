#!/bin/sh
# Each program in differential/ prints the same on Reprise as on GHC's threaded runtime.
. "$SOURCE/testsuite/haskell/haskell.sh"

# Usage: compare_with_ghc PROGRAM [CAPABILITY_COUNTS]
compare_with_ghc() {
  program=$SOURCE/testsuite/haskell/differential/$1.hs
  for level in -O0 -O2; do
    "$GHC" -v0 -w $level -threaded -rtsopts -package-env=- -outputdir "$1$level" "$program" -o expected &&
      REPRISE_GHC_FLAGS=-w "$REPRISE" build $level "$program" -o actual || return
    for count in ${2:-1}; do
      ./expected +RTS "-N$count" >expected.out && ./actual +RTS "-N$count" >actual.out &&
        diff expected.out actual.out || return
    done
  done
  [ -s actual.out ]
}

assert_success 'sized integers match GHC' compare_with_ghc Sized
assert_success 'processes and signals match GHC' compare_with_ghc Processes '1 2'
case $("$GHC" --numeric-version) in
9.0.*) skip "GHC's control primops match GHC" 'they need GHC 9.6' ;;
*)
  assert_success "GHC's control primops match GHC" compare_with_ghc Native
  cat >Tail.hs <<'END'
{-# LANGUAGE MagicHash, UnboxedTuples #-}
import GHC.Exts
import GHC.IO
main = IO (\s -> case newPromptTag# s of (# t, tag #) -> prompt# tag (unIO (mapM_ (step tag) [1 .. 1000])) t)
step :: PromptTag# () -> Int -> IO ()
step tag n = IO (control0# tag (\k -> prompt# tag (k (\s -> (# s, n #))))) >>= print
END
  run_command "$REPRISE" run Tail.hs +RTS -t --machine-readable
  assert_success 'a handler that resumes in tail position captures nothing' grep '"captures", "0"' "$stderr"
  effects=$SOURCE/testsuite/bench/effects
  assert_stdout "tree_explore runs on GHC's own Control.Prompt" 946 \
    "$REPRISE" run -i "$effects/ghc" "$effects/Effects.hs" tree_explore 5
  ;;
esac
done_testing
