#!/bin/sh
# A program whose main function is in C.
. "$SOURCE/testsuite/haskell/haskell.sh"

cat >Library.hs <<'END'
module Library where
import Control.Concurrent
import System.Environment
import System.Exit
foreign export ccall square :: Int -> IO Int
square :: Int -> IO Int
square n = do
  arguments <- getArgs
  putStr (unwords arguments ++ ";")
  result <- newEmptyMVar
  _ <- forkIO (threadDelay 1000 >> putMVar result (n * n))
  case arguments of
    ["exit"] -> exitWith (ExitFailure 7)
    ["throw"] -> errorWithoutStackTrace "boom"
    _ -> takeMVar result
END
cat >main.c <<'END'
#include <stdio.h>
#include "Library_stub.h"
int main(int argc, char **argv) {
  hs_init(&argc, &argv);
  hs_init(NULL, NULL);
  hs_exit();
  long sum = square(3) + square(4);
  hs_exit();
  printf("%d %ld", argc, sum);
}
END

assert_success 'a program with a C main function builds' \
  env REPRISE_GHC_FLAGS=-no-hs-main "$REPRISE" build Library.hs main.c -o host
assert_stdout 'hs_init takes the options, and hs_exit flushes' 'é b;é b;3 25' ./host é +RTS -A1m -RTS b
printf 'exit;' >expected
run_command ./host exit
assert_last_run 'exitWith ends the process' 7 expected /dev/null
assert_failure 'an uncaught exception ends the process' 'host: boom' ./host throw
require_success env REPRISE_GHC_FLAGS=-no-hs-main "$REPRISE" build Library.hs -o empty
run_command ./empty
assert_success 'a missing main function is reported' grep 'has no main function' "$stderr"

assert_success 'a library builds' "$REPRISE" build --library Library.hs -o library.o
# shellcheck disable=SC2046 # lists of words
assert_success 'the library links into a shared object' \
  $(get_config_value CC) -shared library.o $(PKG_CONFIG_PATH="$BUILD/lib/pkgconfig" pkg-config --libs reprise) \
  -o libsquare.so
sed -i 's/#include "Library_stub.h"/void hs_init(int *, char ***), hs_exit(void); long square(long);/' main.c
$(get_config_value CC) main.c ./libsquare.so -o shared-host
assert_stdout 'a host calls the shared object' 'a;a;2 25' ./shared-host a

cat >threads.c <<'END'
#include <Rts.h>
#include <pthread.h>
#include <stdio.h>
#include "Library_stub.h"
static void *call_square(void *number) {
  hs_init(NULL, NULL);
  *(long *)number = square(*(long *)number);
  hs_exit();
  return NULL;
}
int main(int argc, char **argv) {
  hs_init(&argc, &argv);
  setNumCapabilities(enabled_capabilities * 2 - 1);
  long numbers[] = {1, 2, 3, 4};
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, call_square, &numbers[i]);
  long sum = square(5);
  for (int i = 0; i < 4; i++)
    sum += pthread_join(threads[i], NULL) + numbers[i];
  hs_exit();
  printf("%u %ld", enabled_capabilities, sum);
}
END
require_success env REPRISE_GHC_FLAGS=-no-hs-main "$REPRISE" build Library.hs threads.c -o threads
assert_stdout 'OS threads call an export with one capability' ';;;;;1 55' ./threads
assert_stdout 'OS threads call an export with several capabilities' ';;;;;3 55' ./threads +RTS -N2

echo 'import Debug.Trace; main = traceEventIO "an event" >> traceMarkerIO "a marker"' >Trace.hs
"$REPRISE" run Trace.hs +RTS -lu -oltrace.eventlog
assert_equal 'traceEvent writes to the eventlog' \
  "$(grep -aoE 'an event|a marker' trace.eventlog | xargs)" 'an event a marker'
done_testing
