# shellcheck shell=sh
# Program termination: exit codes, final messages, and input or output errors.
. "$SOURCE/testsuite/harness/tap.sh"

cat >ending.stg <<'STG'
import Control.Exception;
import System.Exit;

endings = [
  Pair "error" (\() -> do { putStrLn "before"; error "it broke" }),
  Pair "value" (\() -> throw (Just [1, 2])),
  Pair "infinite" (\() -> throw (repeat 1)),
  Pair "nested" (\() -> error ("outer " ++ error "inner")),
  Pair "endless" (\() -> let e = ErrorCall (throw e) in throw e),
  Pair "exit" (\() -> finally (\() -> exitWith 3) (\() -> putStr "clean")),
  Pair "wide-exit" (\() -> exitWith 256),
  Pair "die" (\() -> die "goodbye"),
  Pair "no-prompt" (\() -> shift# (\_ () -> 0)),
  Pair "short" (\() -> putStr "x"),
  Pair "forever" (\() -> forEach (repeat "line") putStrLn),
  Pair "echo" (\() -> putStr (getArgs () !! 1)),
  Pair "cat" (\() -> putStr (getContents ()))];

main () = case lookup (head (getArgs ())) endings of { Just action -> action () };
STG
assert_success 'the program builds' "$REPRISE" build ending.stg -o ending

# assert_termination NAME SCRIPT EXPECTED: EXPECTED is the script's stdout and stderr, then its exit code.
assert_termination() {
  assert_equal "$1" "$(timeout 60 sh -c "$2" 2>&1; echo "[$?]")" "$3"
}

newline='
'
assert_termination 'an error follows the output' './ending error' "before${newline}error: it broke${newline}[1]"
assert_termination 'any value may be thrown' './ending value' "error: uncaught exception: Just [1,2]${newline}[1]"
assert_failure 'an infinite exception value is truncated' '...' ./ending infinite
assert_termination 'an exception in an error message replaces the error' './ending nested' "error: inner${newline}[1]"
assert_termination 'an error message that always throws gets a fallback message' \
  './ending endless' "error: an uncaught exception that cannot be shown${newline}[1]"
assert_termination 'exitWith runs clean-ups and flushes' './ending exit' 'clean[3]'
assert_failure 'an exit code that would wrap to 0 is rejected' 'not from 0 to 255' ./ending wide-exit
assert_termination 'die prints its message and exits with 1' './ending die' "goodbye${newline}[1]"
assert_failure 'an uncaught runtime error is reported' 'prompt' ./ending no-prompt

assert_failure 'a full disk is reported at exit' 'No space left on device' sh -c './ending short >/dev/full'
assert_failure 'a full disk is reported during output' 'standard output: No space' sh -c './ending forever >/dev/full'
assert_failure 'a closed stdout is reported' 'Bad file descriptor' sh -c './ending short >&-'
assert_termination 'a closed pipe is reported' '{ ./ending forever +RTS --backtrace=0; echo $? >&2; } | true' \
  "error: standard output: Broken pipe${newline}1${newline}[0]"
assert_termination 'the exit code is 1 when stderr is full' './ending error 2>/dev/full' "before${newline}[1]"

bytes=$(printf 'a\377\303(\355\240\200\342\202')
assert_stdout 'an argument that is not valid UTF-8 is passed through unchanged' "$bytes" ./ending echo "$bytes"
printf '%s' "$bytes" >bytes
assert_failure 'input that is not valid UTF-8 is rejected' 'standard input: Invalid' sh -c './ending cat <bytes'
seq 500000 >long
assert_success 'input streams in constant space' sh -c './ending cat +RTS -M16m <long | cmp - long'
done_testing
