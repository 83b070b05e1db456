# shellcheck shell=sh
# A check that the runtime makes, possibly long after its primop, reports the position of that primop.
. "$SOURCE/testsuite/harness/tap.sh"

# Case N is on line N + 1.
cat >deferred.stg <<'STG'
faults !cell !variable = [
  \() -> do { fork# 1; yield# () },
  \() -> do { forkOn# 0# (head [\x -> x]); yield# () },
  \() -> do { mkWeak# (newMutVar# 0) 0 (head [2]); performGC# (); yield# () },
  \() -> do { atomicModifyMutVar_# cell 3; print (readMutVar# cell) },
  \() -> do { atomicModifyMutVar_# cell (\_ -> 4#); print (readMutVar# cell) },
  \() -> do { atomicModifyMutVar2# cell id; print (readMutVar# cell) },
  \() -> do { readTVar# variable; Unit },
  \() -> do { pointer <- newCallback# "() -> void"# id; freeCallback# pointer; call pointer; Unit },
  \() -> do { statistic# (nullAddr# ()); Unit },
  \() -> do { addCFinalizerToWeak# (nullAddr# ()) &free 0# &free (mkWeakNoFinalizer# cell 0); Unit }];

foreign safe call (addr) -> void = dynamic;

main () = do {
  (faults (newMutVar# 0) (newTVar# 0) !! readInt (head (getArgs ()))) ();
  putStrLn "not reached"
};
STG
assert_success 'the program builds' "$REPRISE" build deferred.stg -o deferred

check_error_matches() {
  cat "$stderr"
  [ "$status" = 1 ] && tr '\n' ' ' <"$stderr" | grep -q "$1"
}

index=0
while IFS='|' read -r name pattern; do
  run_command ./deferred "$index" </dev/null
  assert_success "the check for $name reports its position" check_error_matches "$pattern"
  index=$((index + 1))
done <<'TABLE'
forking a value|deferred.stg:2:15: expected a function
forking a function that is not an action|deferred.stg:3:15: argument 1
a finaliser that is not a function|deferred.stg:4:15: expected a function
modifying with a value|deferred.stg:5:15: expected a function.* in main
modifying to a word|deferred.stg:6:15: .*word.* in main
modifying to a value without a field|deferred.stg:7:15: expected a constructor with a ptr field.* in main
reading outside a transaction|deferred.stg:8:15: readTVar# outside atomically.* in main
a callback that was freed|has been freed .* at deferred.stg:9:.* in main
a counter without a name|deferred.stg:10:15: .*no counter
a C finaliser without a function|the address is null
TABLE
done_testing
