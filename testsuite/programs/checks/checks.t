# shellcheck shell=sh
# A failed run-time check reports its source position, and cannot be caught.
. "$SOURCE/testsuite/harness/tap.sh"

# Each fault is on a line of its own, and `hide` keeps it from the compiler.
cat >faulty.stg <<'STG'
hide x = do { cell <- newMutVar# x; readMutVar# cell };
zero () -> word = argumentCount# () -# 2#;
takesWord n::word = I# n;
returnsWord _ = 1#;
returnsTwo x = (# x, x #);
data Colour = Red | Green;

faults = [
  Pair "word-for-ptr" (\() -> hide id 1#),
  Pair "ptr-for-word" (\() -> hide takesWord 1),
  Pair "double-for-word" (\() -> hide takesWord 1.5##),
  Pair "partial" (\() -> hide (const 1) 1#),
  Pair "not-a-function" (\() -> hide Red 1),
  Pair "too-many-arguments" (\() -> hide id Red 1),
  Pair "word-result" (\() -> do { x::ptr <- hide returnsWord 1; print x }),
  Pair "two-results" (\() -> do { x::ptr <- hide returnsTwo 1; print x }),
  Pair "prompt-result" (\() -> do { x::ptr <- reset# (hide (\() -> 1#)); print x }),
  Pair "scrutinee-type" (\() -> case hide Red of { Nothing -> 0; Just x -> x }),
  Pair "scrutinee-function" (\() -> case hide id of { Nothing -> 0; Just x -> x }),
  Pair "condition" (\() -> if hide 1 then 1 else 2),
  Pair "no-alternative" (\() -> case hide Red of { Green -> 0 }),
  Pair "no-literal" (\() -> case zero () of { 1# -> 0 }),
  Pair "variable" (\() -> readMutVar# (hide Red)),
  Pair "tag" (\() -> prompt# (hide Red) (\() -> 0)),
  Pair "continuation" (\() -> applyContinuation# (hide id) 0),
  Pair "constructor" (\() -> I# (dataToTag# (hide id))),
  Pair "enumeration" (\() -> tagToEnum# Red (zero () +# 2#)),
  Pair "field-index" (\() -> field# (hide (Just 1)) 1#),
  Pair "field-kind" (\() -> field# (hide 1) 0#),
  Pair "quotient" (\() -> I# (quotInt# 1# (zero ()))),
  Pair "remainder" (\() -> I# (remWord# 1# (zero ()))),
  Pair "wide-quotient" (\() -> case quotRemWord2# 2# (zero ()) 2# of { (# q, _ #) -> I# q }),
  Pair "null" (\() -> I# (readWordOffAddr# (int2Addr# (zero ())) 0#)),
  Pair "unaligned" (\() -> I# (atomicExchangeWordAddr# (int2Addr# 4#) 0#)),
  Pair "counter" (\() -> I# (statistic# "no_such_counter"#))];

main () = case lookup (head (getArgs ())) faults of {
  Just fault -> do { putStrLn "before"; catch# fault (\_ () -> putStrLn "caught"); putStrLn "after" }
};
STG

check_failed_at() {
  cat "$stdout" "$stderr"
  [ "$status" = 1 ] && [ "$(cat "$stdout")" = before ] && grep -q "faulty\.stg:$1:[0-9]" "$stderr"
}

grep -n '^  Pair' faulty.stg | sed 's/:[^"]*"/ /; s/".*//' >cases
assert_success 'the program has cases' test -s cases
for level in '' -O0; do
  assert_success "the program builds${level:+ with $level}" "$REPRISE" build faulty.stg $level -o faulty || continue
  while read -r line name; do
    run_command ./faulty "$name" </dev/null
    assert_success "the check $name fails at its line${level:+ with $level}" check_failed_at "$line"
  done <cases
done
assert_failure 'a failed check reports its cause' 'division by zero' ./faulty quotient
done_testing
