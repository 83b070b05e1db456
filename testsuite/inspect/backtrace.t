#!/bin/sh
# Backtraces of uncaught exceptions and failed checks.
. "$SOURCE/testsuite/harness/tap.sh"

cat >bad.stg <<'END'
import Control.Exception; import System.Exit;
down n::word last = if n ==# 0# then last () else do { r <- down (n -# 1#) last; Just r };
ping n::word last = if n ==# 0# then last () else do { r <- pong (n -# 1#) last; Just r };
pong n::word last = do { r <- ping n last; Just r };
mixed n::word last = if n ==# 0# then last ()
  else if remInt# (popCnt# n) 2# then do { r <- mixed (n -# 1#) last; Left r }
  else do { r <- mixed (n -# 1#) last; Right r };
resumed last = do {
  !k <- reset# (\() -> down 100000# (\() -> do { next <- shift# (\k () -> (# k #)); next () }));
  applyContinuation# k (\() -> Unit);
  r <- applyContinuation# k last; Just r
};
boom () = error "boom";
live n::word = do { array <- newArray# n Unit; print n'; readArray# array n; print n' };
n' = 1;
main () = do { what : _ <- getArgs (); case lookup what cases of { Just action -> action () } };
cases = [
  Pair "deep" (\() -> down 1000# boom),
  Pair "mutual" (\() -> do { down 1# (\() -> pong 500# boom); Unit }),
  Pair "irregular" (\() -> mixed 100000# boom),
  Pair "resumed" (\() -> resumed boom),
  Pair "finally" (\() -> finally (\() -> down 1# boom) (\() -> try boom)),
  Pair "thunk" (\() -> let lazy = down 1# boom in do { !value <- lazy; value }),
  Pair "overflow" (\() -> down -1# boom),
  Pair "exit" (\() -> down 5# (\() -> exitWith 1)),
  Pair "bounds" (\() -> resumed (\() -> live 1#)),
  Pair "type" (\() -> down 1# (\() -> case id Unit of { Nothing -> 0 })),
  Pair "alternative" (\() -> down 1# (\() -> case id Nothing of { Just x -> x })),
  Pair "call" (\() -> down 1# Unit),
  Pair "result" (\() -> down 2# (\() -> 1#)),
  Pair "retry" (\() -> down 1# (\() -> retry# ()))
];
END
assert_success 'the program builds' "$REPRISE" build -O0 bad.stg -o bad

# assert_backtrace NAME EXPECTED ARGUMENTS...: the lines after the error message equal EXPECTED.
assert_backtrace() {
  description=$1 expected=$2
  shift 2
  run_command ./bad "$@"
  assert_equal "$description" \
    "$(sed '1d; s/^  //' "$stderr" | grep -v 'at Control/' | tr '\n' ';') $status" "$expected 1"
}
down='in down at bad.stg:2:61;'
pong='in pong at bad.stg:4:31;'
resumed="$down(the last frame, 99999 more times);in resumed at bad.stg:11:8;"
assert_backtrace 'repeated frames of a recursion are folded' "$down(the last frame, 999 more times);" deep
assert_backtrace 'repeated frames of a mutual recursion are folded' \
  "${pong}in ping at bad.stg:3:61;(the last 2 frames, 499 more times);$pong${down}in cases at bad.stg:19:30;" mutual
assert_backtrace 'a backtrace includes the frames of a resumed continuation' "$resumed" resumed
assert_backtrace 'a backtrace survives a clean-up that catches another exception' "$down" finally
assert_backtrace 'a backtrace includes a thunk under evaluation' \
  "${down}in a thunk at bad.stg:23:28;in cases at bad.stg:23:66;" thunk
assert_backtrace 'exitWith prints no backtrace' '' exit
assert_backtrace '--backtrace=0 disables the backtrace' '' deep +RTS --backtrace=0
assert_backtrace '--backtrace=1 prints one frame' "$pong(1002 more frames);" mutual +RTS --backtrace=1
assert_failure '--backtrace rejects a value that is not a number' 'expected a whole number' ./bad +RTS --backtrace=all

run_command ./bad irregular
assert_equal 'a backtrace without repetition is truncated at 40 frames' "$(grep -c '^  in mixed' "$stderr")" 40
assert_success 'a truncated backtrace counts the omitted frames' grep -x '  (999[0-9]* more frames)' "$stderr"
run_command ./bad overflow +RTS -K1m
assert_success 'a stack overflow shows the recursion' grep -x '  (the last frame, [0-9]* more times)' "$stderr"

assert_backtrace 'the backtrace of a failed check includes a resumed continuation' "$resumed" bounds
assert_backtrace 'the backtrace is the same with the smallest chunks' "$resumed" bounds +RTS -ki1 -kc1
for check in type alternative call retry; do
  assert_backtrace "a failed $check check has a backtrace" "$down" $check
done
assert_backtrace 'a failed result check has a backtrace' "$down" result

require_success "$REPRISE" build bad.stg -o bad
run_command ./bad bounds
assert_success 'optimised code has the same names and positions' grep -x "  ${down%;}" "$stderr"
done_testing
