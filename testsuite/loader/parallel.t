#!/bin/sh
# Loading code and failing checks on several capabilities.
. "$SOURCE/testsuite/loader/common.sh"

# Each thread runs loaded code while the other writes to the same pages.
cat >program.stg <<'END'
import System.Loader;
loadAndRun () = forEach (range 1 8) (\n -> do {
  Left _ <- load "text" "1 +";
  Right found <- load "text"
    ("\\count -> join { loop i::word = if i ># 3000000# then count + " ++ show n ++ " else loop (i +# 1#) } in loop 0#");
  Just function <- found;
  if function 1 == n + 1 then Unit else putStrLn "wrong result"
});
main () = do {
  done <- newMVar# ();
  forEach [0, 1] (\index -> do { I# i <- index; forkOn# i (\() -> do { loadAndRun (); putMVar# done Unit }) });
  takeMVar# done;
  takeMVar# done;
  putStrLn "loaded"
};
END
assert_stdout 'two capabilities load code' loaded "$REPRISE" run program.stg +RTS -N2 -A64k

cat >input <<'END'
failCheck () = do { array <- newArray# 1# Unit; readArray# array 1# }
forkFailing index = do { I# i <- index; forkOn# i failCheck }
isRunning thread = do { (# state::word, _::word, _::word #) <- threadStatus# thread; I# state == 0 }
waitFor thread = do { running <- isRunning thread; if running then do { yield# (); waitFor thread } else Unit }
forEach (range 1 20) (\_ -> do { a <- forkFailing 0; b <- forkFailing 1; waitFor a; waitFor b })
6 * 7
END
run_command "$REPRISE" repl --with-rtsopts=-N2 <input
assert_equal 'the REPL survives failed checks on two capabilities' \
  "$status $(grep -c 'index 1 is out of bounds for an array of length 1$' "$stderr") $(tail -n 1 "$stdout")" '0 40 42'
done_testing
