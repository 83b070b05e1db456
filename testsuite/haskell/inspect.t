#!/bin/sh
# The inspector and the symbol table have the names and positions of the Haskell source.
. "$SOURCE/testsuite/haskell/haskell.sh"

cat >Look.hs <<'END'
import Control.Shift
import Reprise.Inspect
import System.Environment

total :: [Int] -> IO Int
total [] = shift (\k -> inspect k >>= putStr >> applyContinuation k 0 :: IO Int)
total (größe : rest) = do
  others <- total rest
  pure $! größe + others

scaler :: [Double] -> Maybe (Double -> Double)
scaler factors = case factors of { factor : _ -> Just (* factor); [] -> Nothing }
{-# NOINLINE scaler #-}

main :: IO ()
main = do
  count <- length <$> getArgs
  _ <- reset (total [count .. 1])
  factors <- readIO "[2.5]"
  print factors
  Just f <- pure (scaler factors)
  f `seq` (inspect f >>= putStr >> inspectGraph f >>= writeFile "f.dot")
  inspectUpTo 1 (Just (error "evaluated" :: Int)) >>= putStr
END
assert_stdout_has_line() {
  assert_success "$1" grep -x "$2" "$stdout"
}

assert_success 'the program builds' "$REPRISE" build Look.hs -o look
run_command ./look
assert_equal 'inspection evaluates no thunk' "$status" 0
assert_stdout_has_line 'a frame shows the position of its definition' '    1\. total at Look\.hs:6:1, returns to 2'
assert_stdout_has_line 'a frame shows its variables' '         größe = 1'
assert_stdout_has_line 'a closure shows its name and position' '#1 function scaler at Look\.hs:12:1, arity 1, code 1'
assert_stdout_has_line 'a closure shows its captured variables' '     factor = 2\.5'
assert_stdout_has_line 'inspectUpTo stops at its limit' '#1 Just #?'
assert_success 'Graphviz reads the graph' sh -c 'dot -Tsvg f.dot | grep "factor = 2.5"'
assert_success 'the symbol table has the Haskell name' sh -c 'nm look | grep " Main\.Main\.scaler\."'
assert_no_match 'the executable has no source positions of the libraries' GHC/IO/Handle/Text.stg look

assert_success 'the program builds with --debug' "$REPRISE" build --debug Look.hs -o look
run_command ./look
assert_stdout_has_line 'with --debug, a frame shows the position of its expression' \
  '    1\. total at Look\.hs:[78]:[0-9]*, returns to 2'
done_testing
