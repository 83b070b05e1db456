#!/bin/sh
# Loading code from C and from STG, several libraries in one link, and Lull's REPL.
. "$SOURCE/testsuite/loader/common.sh"

# Each library has a different module called Shared.
mkdir first second
echo 'module Shared; cell = newMutVar# 0; number = 1;' >first/Shared.stg
echo 'module Shared; number = 2;' >second/Shared.stg
cat >first/First.stg <<'END'
module First;
import Shared;
identity = number;
increment () = do { !n <- readMutVar# cell + 1; writeMutVar# cell n };
suspend () = reset# (\() -> do { x <- shift# (\k () -> k); x * 10 });
END
# Two libraries contain the C code of Data.Text.
echo 'module Second; import Shared; import qualified Data.Text; identity = number; pack = Data.Text.pack;' >second/Second.stg
echo 'module Plain; import qualified Data.Text; identity = Data.Text.length (Data.Text.pack "abc");' >Plain.stg
require_success "$REPRISE" build --library --loader first/First.stg -o first.o
require_success "$REPRISE" build --library --loader second/Second.stg -o second.o
require_success "$REPRISE" build --library Plain.stg -o plain.o
set -- "$SOURCE/testsuite/loader/host.c" first.o second.o plain.o
assert_success 'three libraries share a link' compile_host "$BUILD" "$@" -o host
assert_stdout 'a host loads code' passed ./host
assert_stdout 'a host loads code with two capabilities' passed ./host -N2
require_success compile_host "$BUILD" "$@" -Wl,--gc-sections "$BUILD/lib/reprise/libreprise-debug.a" -o debug_host
assert_stdout 'a host loads code with a collection at every allocation' passed ./debug_host -DS --collect-always

cat >program.stg <<'END'
import Control.Exception;
import System.Loader;
cell = do { putStrLn "new cell"; newMutVar# 1 };
report outcome = case outcome of { Left _ -> putStrLn "failed"; Right value -> print value };
main () = do {
  writeMutVar# cell 2;
  performGC# ();
  k <- reset# (\() -> do { x <- shift# (\k () -> k); x * 10 });
  define "k" k;
  forEach ["n <- readMutVar# cell", "applyContinuation# k n", "1 +", "import Data.Integer"] (\text -> do {
    outcome <- load "text" text;
    report outcome
  });
  outcome <- try (\() -> load "text" "error \"thrown\"");
  print outcome;
  loadFile "second/Second.stg";
  reload ();
  outcome <- load "text" "identity";
  report outcome
};
END
expected='new cell
Nothing
Just 20
failed
Nothing
Left (ErrorCall "thrown")
Just 2'
for options in -O2 -O0 --unchecked; do
  assert_stdout "a program loads code with $options" "$expected" "$REPRISE" run $options program.stg
done
assert_stdout 'a program loads code with a collection at every allocation' "$expected" \
  "$REPRISE" run --runtime=debug program.stg +RTS -DS --collect-always
assert_failure 'the C back end is rejected' 'with --backend=x86-64 can load code' "$REPRISE" run --backend=c program.stg

require_success "$REPRISE" build "$SOURCE/examples/choose.stg" -o choose
require_success nm choose >symbols
assert_no_match 'another program contains none of the loader' 'rp_(start_loader|runtime_symbols|recover_from)' symbols

mkdir lull
cp "$SOURCE"/examples/lull/* lull
extract_blocks sh hosting.md | sed "s,/tmp/,../,g; s,^cc ,$(get_config_value CC) -Wall -Wextra -Werror ," >build_lull
assert_success "Lull's REPL builds as the manual says" \
  env -C lull PATH="$BUILD/bin:$PATH" PKG_CONFIG_PATH="$BUILD/lib/pkgconfig" sh -e ../build_lull
extract_blocks lull-repl hosting.md >manual.transcript
assert_success "the manual's Lull transcript is reproduced" check_transcript manual.transcript ./lull-repl
cat >lull.transcript <<'END'
lull> (define (f #n) (+ n 1))
lull> (define (g x) (f x))
lull> (define (f x)
lull>   (* x 100))
lull> (cons (f 1) (cons (g 1) nil))
(100 2)
lull> (define (f x) missing) 1
<stdin>:6:15: missing: not defined
lull> (head nil)
uncaught: head of nil
lull> )
<stdin>:8:1: expected a name, a number or (
lull> (foreign labs (long) long)
lull> (labs (f -2))
200
END
assert_success "Lull's REPL replaces definitions and survives errors" check_transcript lull.transcript ./lull-repl -A16k
assert_no_output 'no temporary file is left' ls -A temporary
done_testing
