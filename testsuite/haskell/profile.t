#!/bin/sh
# shellcheck disable=SC2016 # the queries are Perl
# `reprise profile` on Haskell input.
. "$SOURCE/testsuite/haskell/haskell.sh"
. "$SOURCE/testsuite/profile/common.sh"

cat >Main.hs <<'END'
import Control.Exception
import Control.Monad
import Control.Prompt
import Control.Shift
import System.Environment

climb :: Int -> IO Int
climb 0 =
  shift (\k -> (+) <$> applyContinuation k 1 <*> applyContinuation k 2 :: IO Int)
climb n = do { x <- climb (n - 1); return $! x + n }

escape :: PromptTag Int -> IO Int
escape tag = do
  x <- control0 tag (\k -> do { y <- k (return 1); print y; return y })
  return $! x + 1

main :: IO ()
main = do
  [count] <- map read <$> getArgs
  replicateM_ count (reset (climb 100) >>= print)
  tag <- newPromptTag
  replicateM_ (count + 1) (prompt tag (escape tag))
  when (count == 3) (throwIO UserInterrupt)
END

for flags in -O2 -O0; do
  run_profiler Main.hs 2 +RTS -s
  assert_equal "the profiled program has the expected output at $flags" \
    "$status $(xargs <"$stdout")" '0 10103 10103 2 2 2'
  assert_equal 'sites are at the calls of the wrappers' \
    "$(query_profile 'map { "$_->{file}:$_->{line} $_->{function} $_->{captures}/$_->{resumes}" } @s')" \
    'Main.hs:9 climb 2/4 Main.hs:14 escape 3/3'
  assert_equal "the site counts sum to the totals at $flags" "$(sum_site_counters)" "$(get_printed_totals)"
done

flags=
run_profiler Main.hs 3
assert_equal 'an interrupted program writes a complete profile and exits with 130' \
  "$status $(get_site_members 0 captures) $(query_profile '!!$p->{complete}')" '130 3 1'
assert_equal 'frames have Haskell names' "$(query_profile '@{$p->{frames}[0]}{qw(function file)}')" 'climb Main.hs'

# ---- An effect library in a module of its own, a resumed computation that allocates, and a leak.

cat >Effects.hs <<'END'
module Effects (ask) where
import Control.Shift
ask :: (Continuation Int Int -> IO Int) -> IO Int
ask handler = shift handler
{-# NOINLINE ask #-}
END
cat >Leak.hs <<'END'
import Control.Exception
import Control.Shift
import Effects
import System.Environment
import System.Mem
data Chain = End | Link !Int !Chain
once, twice :: Continuation Int Int -> IO Int
once k = applyContinuation k 0
twice k = (+) <$> applyContinuation k 0 <*> applyContinuation k 1
grow :: Int -> Chain -> Chain
grow 0 chain = chain
grow n chain = grow (n - 1) $! Link n chain
{-# NOINLINE grow #-}
measure :: Int -> Chain -> Int
measure n End = n
measure n (Link _ rest) = (measure $! n + 1) rest
holder, fork :: Int -> IO Int
holder n = do { chain <- evaluate (grow n End); performGC; return $! measure 0 chain }
{-# NOINLINE holder #-}
deep :: Int -> Int -> IO Int
deep size 0 = do { x <- ask once; y <- holder (size + x); return $! y + 1 }
deep size n = do { x <- deep size (n - 1); return $! x + 1 }
fork n = do { x <- ask twice; return $! x + n }
{-# NOINLINE fork #-}
main :: IO ()
main = do { [size] <- map read <$> getArgs; reset (deep size 5000) >>= print; reset (fork 1) >>= print }
END
flags='--heap --folded-allocation allocation --folded-time time'
run_profiler Leak.hs 2000000
assert_equal 'each caller of the library has its own site' "$status $(list_call_paths 'deep|fork')" '0 deep:1 fork:1'
assert_success 'the advice names the resume' grep -E 'a one-shot resume at Leak.hs:8:[0-9]+ would save' "$stderr"
assert_success 'an allocation stack runs through the continuation' grep -E 'main;deep;(holder;)?grow [0-9]+$' allocation
assert_success 'a time stack runs through the continuation' grep -E 'deep;.*(grow|measure) [0-9]+$' time
# The optimiser inlines `holder`, and then names its frame after the inlined code that made the call.
flags='-O0 --heap'
run_profiler Leak.hs 2000000
assert_equal 'a retainer path names the frame' "$(get_retainer_path)" 'the running thread>frame of holder>Link'
flags=
run_profiler Leak.hs 100000000 +RTS -M8m
assert_success 'a heap overflow prints the path' grep -E -- '-> Link \([0-9,]+ of them\)$' "$stderr"

require_success "$REPRISE" build Leak.hs -o leak
run_command ./leak 100000 +RTS -hT
assert_success 'an ordinary build writes a heap profile' grep -x "$(printf 'Link\t2400000')" leak.hp
run_command ./leak 100000 +RTS -hc
assert_equal 'a heap profile names the allocating function' "$(get_largest_band leak.hp)" Leak.hs:grow
assert_no_output 'hp2ps reads the heap profile' hp2ps leak.hp
done_testing
