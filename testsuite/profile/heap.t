# shellcheck shell=sh
# shellcheck disable=SC2016 # the queries are Perl
# Heap profiles and retainer paths.
. "$SOURCE/testsuite/harness/tap.sh"
. "$SOURCE/testsuite/profile/common.sh"

cat >program.stg <<'STG'
data Chain = End | MARK ptr ptr;
`a "b" c` n !chain = if n == 0 then chain else `a "b" c` (n - 1) (MARK n chain);
discarded n !chain = if n == 0 then chain else discarded (n - 1) (MARK n chain);
measure !n chain = case chain of { End -> n; MARK _ rest -> measure (n + 1) rest };
table = `a "b" c` 100000 End;
holder n = do { !chain <- `a "b" c` n End; shift# (\k () -> Just k); measure 0 chain };
main () = do {
  arguments <- getArgs (); job <- head arguments; count <- arguments !! 1;
  forEach (range 1 50) (\_ -> discarded 10000 End);
  if job == "caf" then do { print (measure 0 table); performGC# (); print (measure 1 table) }
  else do { Just k <- reset# (\() -> holder (readInt count)); performGC# (); x <- applyContinuation# k Unit; print x }
};
STG
require_success "$REPRISE" build -O0 --rtsopts=all program.stg -o program

assert_stdout 'a program runs under -hT' 100000 ./program continuation 100000 +RTS -hT -l
assert_success 'the band of a constructor is exact, and is not a keyword' grep -x "$(printf '_MARK\t2400000')" program.hp
if command -v ghc-events >/dev/null; then
  ghc-events show program.eventlog >events
  assert_success 'the eventlog declares the breakdown' grep 'start heap profiling.*closure type' events
  assert_success 'the eventlog has the band' grep 'residency 2400000, label MARK$' events
  assert_equal 'the eventlog has each census' "$(grep -c 'start heap prof sample' events)" \
    $(($(grep -c '^BEGIN_SAMPLE' program.hp) - 2))
else
  skip 'the heap profile in the eventlog' 'no ghc-events'
fi

assert_stdout 'a program runs under -hc' 100000 ./program continuation 100000 +RTS -hc -i0 -pofunctions
assert_equal 'live constructors belong to the function that allocated them' \
  "$(get_largest_band functions.hp)" 'program.stg:a_"b"_c'
for stem in program functions; do
  if command -v hp2ps >/dev/null; then
    assert_no_output "hp2ps reads $stem.hp" hp2ps "$stem.hp"
    assert_success "$stem.ps has the largest band" grep -F "($(get_largest_band "$stem.hp"))" "$stem.ps"
  else
    skip "hp2ps reads $stem.hp" 'no hp2ps'
  fi
done

count_censuses() {
  ./program continuation "$1" +RTS -hT -i0 >/dev/null && grep -c '^BEGIN_SAMPLE' program.hp
}
run_command ./program continuation 10 +RTS -hT -i1000
assert_equal '-i sets the interval after the first census' "$(grep -c '^BEGIN_SAMPLE' program.hp)" 3
assert_success '-i0 takes a census at each collection' test "$(count_censuses 10)" -gt 10

assert_failure 'an unknown breakdown is rejected' 'expected -hT or -hc' ./program +RTS -hx
assert_failure 'a file that cannot be created is reported' 'missing/out.hp: No such file' ./program +RTS -hT -pomissing/out
assert_failure 'a failed write is reported' 'cannot write the heap profile' \
  sh -c 'trap "" XFSZ; ulimit -f 1; exec ./program continuation 10 +RTS -hT -i0 -A64k -polimited'
assert_success 'a failed write leaves no file' test ! -e limited.hp

# ---- Retainers

flags='-O0 --folded-heap folded'
for count in 100000 1000000; do
  run_profiler program.stg continuation $count
  assert_equal "a path to $count objects runs through a continuation" "$(get_retainer_path)" \
    'the running thread>frame of main>a continuation>frame of holder>MARK'
  assert_equal 'the structure has its size and its variable' \
    "$(query_profile 'map { $_->{bytes}, $_->{objects}, $_->{path}[-2]{variable} } $p->{heap}{structures}[0]')" \
    "$((24 * count)) $count chain"
done
assert_success 'the folded stacks have the path' grep -F ';a continuation;frame of holder;MARK 24000000' folded
assert_equal 'both breakdowns and the stacks sum to the live bytes' \
  "$(query_profile 'map { sum0(map { $_->{bytes} } @{$p->{heap}{$_}}) - $p->{heap}{live_bytes} } qw(by_type by_function stacks)')" \
  '0 0 0'
flags='-O0 --heap'
run_profiler program.stg caf 0
assert_equal 'a path runs through a top-level value' "$(get_retainer_path | sed 's/.*>top/top/')" 'top-level value table>MARK'

flags=-O0
run_profiler program.stg caf 0
assert_equal 'no census is taken without --heap' "$(query_profile '0 + exists $p->{heap}')" 0
run_profiler program.stg continuation 100000000 +RTS -M8m
assert_success 'a heap overflow fails' test "$status" -ne 0
assert_success 'a heap overflow prints the census' grep 'bytes live at the heap overflow$' "$stderr"
assert_success 'a heap overflow prints the path' grep -E -- '-> MARK \([0-9,]+ of them\)$' "$stderr"
done_testing
