# shellcheck shell=sh
# `+RTS -l`, as read by ghc-events.
. "$SOURCE/testsuite/harness/tap.sh"
command -v ghc-events >/dev/null || skip_all 'no ghc-events'

cat >program.stg <<'STG'
import Control.Exception;
twice () = do { x <- shift# (\k () -> do { applyContinuation# k 1; applyContinuation# k 2 }); x + 1 };
main () = do {
  done <- newMVar# ();
  worker <- fork# (\() -> do { delay# 1000#; forEach (range 1 5000) (\_ -> reset# twice); putMVar# done Unit });
  labelThread# worker "wörker"#;
  victim <- fork# (\() -> catch# (\() -> readMVar# done) (\_ () -> Unit));
  yield# ();
  killThread# victim Unit;
  takeMVar# done;
  performGC# ();
  traceEvent# "a message"#;
  traceMarker# "a marker"#;
  traceBinaryEvent# "a\0b"# 3#;
  error "the end"
};
STG
assert_success 'the program builds' "$REPRISE" build --rtsopts=all program.stg -o program

count_events() {
  grep -c "cap 0: $1" events
}

run_command ./program +RTS -l -A64k -s
export LC_ALL=C.UTF-8
assert_success 'ghc-events reads the log of a program that failed' sh -c 'ghc-events show program.eventlog >events'
assert_equal 'the creation and end of each thread are logged' \
  "$(count_events 'creating thread') $(count_events 'stopping thread . (thread finished)')" '3 3'
for reason in '1 (thread yielding' '1 (blocked on an MVar' '2 (blocked on threadDelay' '3 (blocked reading an MVar'; do
  assert_success "the log has the event: stopping thread $reason)" grep -F "stopping thread $reason)" events
done
assert_equal 'a thread label is logged' "$(count_events 'thread 2 has label "wörker"')" 1
assert_equal "the program's own events are logged" \
  "$(count_events 'a message') $(count_events 'marker: a marker') $(count_events 'binary message')" '1 1 1'
collections=$(awk '/ (minor|major) collections$/ && !/ s / { sum += $1 } END { print sum }' "$stderr")
assert_equal 'the start and end of each collection are logged' \
  "$(count_events 'starting GC') $(count_events 'finished GC')" "$collections $collections"
assert_equal 'the heap size is logged at each collection' "$(count_events 'size of heap')" $((collections + 1))
assert_success 'the live data size is logged' grep 'live data in heap' events
assert_equal 'every capture is logged, across several blocks' \
  "$(count_events 'capture: [0-9]* words copied, returning to twice at program.stg:2:')" 5000
for machine in threads threadrun; do
  assert_success "the states of $machine are valid" \
    sh -c "ghc-events validate $machine program.eventlog | grep '^Valid'"
done

run_command ./program +RTS -l-ag '-olonly collections'
ghc-events show 'only collections' >events
assert_equal '-l selects event classes, and -ol names the file' \
  "$(count_events capture) $(count_events 'running thread') $(count_events 'starting GC' | tr 1-9 n)" '0 0 n'
assert_failure 'an unknown event class is rejected' 'expected the letters' ./program +RTS -lx
assert_failure 'an eventlog that cannot be created is reported' \
  'missing/log: No such file' ./program +RTS -l -olmissing/log
assert_failure 'an eventlog that cannot be written is reported' \
  'cannot write the eventlog' ./program +RTS -l -ol/dev/full
done_testing
