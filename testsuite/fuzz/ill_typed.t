#!/bin/sh
# An ill-typed program runs or fails with a message. SEED picks another program, and RUNS more runs.
. "$SOURCE/testsuite/harness/tap.sh"

require_success "$BUILD/obj/testsuite/fuzz/ill_typed" "${SEED:-1}" 20 >monkey.stg
assert_success 'the program builds' "$REPRISE" build -i "$SOURCE/testsuite/fuzz" monkey.stg -o monkey

# Every run has an alarm, since it may sleep or loop. Small chunks and nurseries expose more bugs.
run_all_seeds() {
  for run in $(seq "${RUNS:-1000}"); do
    ./monkey "$run" +RTS -M64m -K16m --schedule-seed="$run" -A$((1 << (run % 12 + 9))) \
      -ki1 -kc$((1 << (run % 13))) </dev/null >output 2>errors
    status=$?
    case $status in
    0) echo finished ;;
    1 | 2 | 251) [ -s errors ] && echo failed || echo "run $run: silent exit with $status" ;;
    *) [ "$(kill -l $status)" = ALRM ] || echo "run $run: exit with $status" ;;
    esac
  done
}

run_all_seeds >outcomes 2>/dev/null
assert_no_match 'no run ends with a signal, or without a message' '^run' outcomes
assert_success 'some runs finish' grep -q finished outcomes
assert_success 'some runs fail a check' grep -q failed outcomes
done_testing
