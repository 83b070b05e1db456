#!/bin/sh
# The inspector, backtraces and traces with several capabilities.
. "$SOURCE/testsuite/harness/tap.sh"

cat >program.stg <<'END'
import Debug.Inspect; import Foreign.C;
runOnBoth action = do {
  done <- newMVar# ();
  forEach [0, 1] (\index -> do { I# i <- index; forkOn# i (\() -> do { action index; putMVar# done Unit }) });
  takeMVar# done;
  takeMVar# done
};

-- Each capability inspects lists that the other is replacing and evaluating.
inspectBoth () = do {
  cell <- newMutVar# [];
  runOnBoth (\_ -> forEach (range 1 300) (\n -> do {
    list <- readMutVar# cell;
    writeMutVar# cell (range 1 n);
    length list;
    !text <- inspect list;
    if null text then error "no text" else Unit
  }));
  putStrLn "inspected"
};

raiseFirst () = do { throwUnit (); Unit };
raiseSecond () = do { throwUnit (); Unit };
throwUnit () = raise# Unit;
getBacktrace action = catchTraced# action (\_ () -> peekCString (backtrace# ()));
raiseBoth () = do {
  !first <- getBacktrace raiseFirst;
  !second <- getBacktrace raiseSecond;
  print (first == second);
  runOnBoth (\index -> forEach (range 1 2000) (\_ -> do {
    !text <- getBacktrace (if index == 0 then raiseFirst else raiseSecond);
    if text == (if index == 0 then first else second) then Unit else putStr text
  }))
};

main () = do { job : _ <- getArgs (); if job == "inspect" then inspectBoth () else raiseBoth () };
END
require_success "$REPRISE" build -O0 --runtime=debug --rtsopts=all program.stg -o program

assert_stdout 'two capabilities inspect a changing heap' inspected ./program inspect +RTS -N2 -A64k -DS
assert_stdout 'each thread reads its own backtrace' False ./program raise +RTS -N2 -A64k

run_command ./program raise +RTS -N2 -Ds -Dg -Dc
for index in 0 1; do
  assert_success "a trace names capability $index" grep "^control: cap $index: raise Unit\$" "$stderr"
done
assert_no_match 'trace lines do not mix' '.(scheduler|gc|control): ' "$stderr"
done_testing
