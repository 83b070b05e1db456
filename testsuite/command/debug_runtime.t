#!/bin/sh
# The traces and assertions of the debug runtime.
. "$SOURCE/testsuite/harness/tap.sh"

cat >traced.stg <<'STG'
main () = do {
  finished <- newMVar# ();
  fork# (\() -> putMVar# finished Unit);
  takeMVar# finished;
  performMinorGC# ();
  performGC# ();
  reset# (\() -> shift# (\k () -> do { applyContinuation# k 1; applyContinuationOneShot# k 2 }));
  catch# (\() -> raise# Nothing) (\_ () -> putStrLn "done")
};
STG
require_success "$REPRISE" build -O0 --runtime=debug traced.stg -o traced
require_success "$REPRISE" build -O0 traced.stg -o release

# assert_trace OPTION CLASS REGEX...: OPTION prints only lines of CLASS, and a line for each REGEX.
assert_trace() {
  option=$1 class=$2
  shift 2
  assert_failure "$option is rejected without the debug runtime" 'needs the debug runtime' ./release +RTS "$option"
  assert_stdout "$option does not change the program's output" 'done' ./traced +RTS "$option"
  assert_equal "$option traces only the class $class" "$(cut -d : -f 1 "$stderr" | sort -u)" "$class"
  for regex; do
    assert_success "$option prints '$regex'" grep -E "^$class: $regex" "$stderr"
  done
}

assert_trace -Ds scheduler 'thread 2 is created' 'thread 1 blocks on an MVar' 'thread 2 runs' 'thread 2 returns'
assert_trace -Dg gc 'minor collection copied [0-9]+ bytes' 'major collection copied [0-9]+ bytes'
assert_trace -Dc control 'capture to prompt [0-9]+ made a continuation' 'multi-shot resume' 'one-shot resume' 'raise Nothing'

run_command ./traced +RTS -Ds -Dg -Dc
assert_equal 'trace classes can be combined' "$(cut -d : -f 1 "$stderr" | sort -u | xargs)" 'control gc scheduler'
run_command ./traced
assert_equal 'nothing is traced by default' "$status $(cat "$stderr")" '0 '
assert_failure 'an unknown trace class is rejected' 'expected -DS, -Ds, -Dg or -Dc' ./traced +RTS -Dx

# With --unchecked, no guard rejects the alignment before the allocator's assertion does.
cat >violate.stg <<'STG'
main () = do {
  bytes <- newAlignedPinnedByteArray# 8# 48#;
  touch# bytes;
  putStrLn "not reached"
};
STG
require_success "$REPRISE" build --unchecked --runtime=debug violate.stg -o violate
run_command ./violate
assert_equal 'a violated assertion aborts the debug runtime' "$(kill -l "$status") $(cat "$stdout")" 'ABRT '
assert_success 'a violated assertion reports its position and invariant' \
  grep -E 'assertion failed at .*allocate\.c:[0-9]+: an alignment is a power of two$' "$stderr"
done_testing
