#!/bin/sh
# The programs print the same under many schedules, and a seed fixes the schedule.
. "$SOURCE/testsuite/harness/tap.sh"

programs=$SOURCE/testsuite/programs

run_under_each_schedule() {
  for option in -C0 $(seq -f --schedule-seed=%g "${SEEDS:-20}"); do
    run_command ./program +RTS -DS -A16k "$option" -RTS 15
    tap_check_last_run 0 "$programs/$1.stdout" /dev/null || { echo "with $option" && return 1; }
  done
}

for name in threads/mvar threads/kill threads/thunks threads/masked-captures stm/blocking stm/bank weak/basics; do
  assert_success "$name builds" \
    "$REPRISE" build "$programs/$name.stg" -i "$programs/threads" --runtime=debug -o program &&
    assert_success "$name has the expected output under each schedule" run_under_each_schedule "$name"
done

cat >race.stg <<'STG'
import Support;

main () = do {
  done <- newCounter ();
  forEach ["a", "b", "c"] (\name -> fork# (\() -> do {
    forEach (range 1 50) (\_ -> do { work 5; putStr name });
    bump done
  }));
  until (reaches done 3)
};
STG
assert_success 'a race builds' "$REPRISE" build race.stg -i "$programs/threads" -o race
assert_stdout 'the same seed gives the same schedule' "$(./race +RTS --schedule-seed=1)" ./race +RTS --schedule-seed=1
cp "$stdout" first_schedule
require_success ./race +RTS --schedule-seed=2 >second_schedule
assert_success 'a different seed gives a different schedule' test "$(cat first_schedule)" != "$(cat second_schedule)"

for option in -Cx -C-1 -C1s -C1e9; do
  assert_failure "$option is rejected" 'expected a number of seconds' ./race +RTS "$option"
done
for seed in '' -1 1.5 99999999999999999999; do
  assert_failure "the seed '$seed' is rejected" 'expected a whole number' ./race +RTS "--schedule-seed=$seed"
done
done_testing
