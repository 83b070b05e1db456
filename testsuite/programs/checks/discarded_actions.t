# shellcheck shell=sh
# A statement that discards an action is a failed check, however it is optimised.
. "$SOURCE/testsuite/harness/tap.sh"

# Case N is on line N + 1.
cat >discard.stg <<'STG'
cases !cell = [
  \() -> do { catch# (\() -> raiseIO# 1) (\e () -> say "handled"); Unit },
  \() -> do { readMutVar# cell; Unit },
  \() -> do { makeAction 1; Unit },
  \() -> do { countDown 100; Unit },
  \() -> do { if null (getArgs ()) then Unit else makeAction 2; Unit },
  \() -> do { reset# (\() -> shift# (\k () -> k (say "resumed"))); Unit },
  \() -> do { discardResult# (say "explicit"); discardResult# getLine; Unit },
  \() -> forEach [1, 2] (\x () -> print x),
  \() -> do { _ <- countDown 3; _ <- makeAction 1; _ <- readMutVar# cell; Unit },
  \() -> do { reset# (\() -> shift# (\k () -> k)); id negate; (# getLine, 1 #); Unit }];

say text () = putStrLn text;
makeAction !n = if n == 0 then getLine else \() -> print n;
countDown !n = if n == 0 then say "zero" else countDown (n - 1);

main () = do { (cases (newMutVar# getLine) !! readInt (head (getArgs ()))) (); putStrLn "passed" };
STG

check_failed_at() {
  cat "$stderr"
  [ "$status" = 1 ] && grep -q "$1: discardResult#: .* is an action that has not run" "$stderr"
}

for option in -O0 --no-opt=inline --no-opt=contify; do
  assert_success "the program builds with $option" "$REPRISE" build "$option" discard.stg -o discard
  for index in 0 1 2 3 4 5 6; do
    run_command ./discard "$index" </dev/null
    assert_success "$option: case $index fails at its statement" check_failed_at "discard.stg:$((index + 2)):[0-9]*"
  done
  run_command ./discard 7
  assert_success "$option: a statement of the library fails" check_failed_at 'Prelude.stg:[0-9:]*'
  assert_success "$option: explicit discards pass" ./discard 8
  assert_success "$option: continuations, other functions and tuples pass" ./discard 9
done
done_testing
