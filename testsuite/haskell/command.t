#!/bin/sh
# `reprise` on Haskell input.
. "$SOURCE/testsuite/haskell/haskell.sh"

mkdir -p 'my app/Data' lib
cat >'my app/Main.lhs' <<'END'
A literate program, with a module that has the name of one in containers.

> import Data.Map
> import Greeting
> import System.Environment
> main = getArgs >>= mapM_ (\case "" -> pure (); name -> putStrLn (greeting ++ name ++ mark ++ show COUNT))
END
printf 'module Data.Map where\r\nmark = "!"' >'my app/Data/Map.hs'
echo 'module Greeting where greeting = "Hello, "' >lib/Greeting.hs
echo 'module Greeting where greeting = "Bye, "' >older
touch -d 2001-01-01 older

assert_greeting() {
  assert_stdout "$1" "$2" "$REPRISE" run -i lib -X LambdaCase -X CPP -D COUNT=3 'my app/Main.lhs' Zoë +RTS -A1m
}
assert_greeting '-i, -X, -D and program arguments are passed on' 'Hello, Zoë!3'
mv older lib/Greeting.hs
assert_greeting 'a module that is replaced by an older file is compiled again' 'Bye, Zoë!3'
assert_equal 'a build writes no file in the source directory' "$(find . -type f | wc -l)" 3

cat >Ending.hs <<'END'
import Control.Concurrent
import System.Environment
import System.Exit
import System.IO
main = getArgs >>= \[how] -> putStr "out" >> case how of
  "code" -> exitWith (ExitFailure 42)
  "error" -> errorWithoutStackTrace "boom"
  "wait" -> hFlush stdout >> threadDelay 60000000
  _ -> mapM_ print [1 ..]
END
assert_success 'the program builds' "$REPRISE" build Ending.hs -O0 -o ending
printf out >out
echo 'ending: boom' >boom
run_command ./ending code
assert_last_run 'exitWith flushes stdout and sets the exit code' 42 out /dev/null
run_command ./ending error
sed -i '/^$/d' "$stderr" # base 4.20 adds an empty line
assert_last_run 'an uncaught exception is printed and exits with 1' 1 out boom
assert_stdout 'a closed pipe ends the program quietly' out1 sh -c './ending endless 2>&1 | head -n 1'
run_command timeout --preserve-status -s INT 1 ./ending wait
assert_last_run 'SIGINT exits with 130' 130 out /dev/null
require_success nm ending >symbols
assert_no_match "the program has no symbol of GHC's runtime" ' (stg_(ap|upd)|hs_init|StgRun)' symbols

assert_rejected() {
  printf '%b\n' "$3" >Bad.hs
  assert_failure "$1" "$2" "$REPRISE" build Bad.hs -o bad
}
assert_rejected "GHC's errors pass through" 'Bad.hs:1:8: error' 'main = missing'
assert_rejected "a package of GHC's compiler is named" 'module GhcBoot/GHC/Serialized, which has no STG' \
  'import GHC.Serialized\nmain = print (serializeWithData True)'
assert_rejected 'a program needs Main' 'needs a module Main' 'module Bad where'
assert_rejected 'an unsupported primop is named' 'unsupported_primop_compactNew' \
  '{-# LANGUAGE MagicHash, UnboxedTuples #-}\nimport GHC.Exts\nimport GHC.IO
main = IO (\\s -> case compactNew# 4096## s of (# t, _ #) -> (# t, () #))'
assert_rejected "a missing part of GHC's runtime is named" 'initLinker' \
  'foreign import ccall initLinker :: IO ()\nmain = initLinker'
assert_failure 'a missing file is named' 'Missing.hs' "$REPRISE" run Missing.hs
assert_success 'a failed build writes no output file' test ! -e bad

assert_success 'the STG has source positions' \
  sh -c "'$REPRISE' build --debug Ending.hs -o ending && grep -q Ending.hs ending"
done_testing
