# shellcheck shell=sh
# shellcheck disable=SC2016 # the queries are Perl
# The time and allocation profile. Allocation samples are deterministic, so they carry the exact assertions.
. "$SOURCE/testsuite/harness/tap.sh"
. "$SOURCE/testsuite/profile/common.sh"

cat >work.stg <<'STG'
small n !list = if n == 0 then list else small (n - 1) (n : list);
large n !list = if n == 0 then list else large (n - 1) (n : list);
spin n::word = if n ==# 0# then Unit else spin (n -# 1#);
work () = do { forEach (range 1 300) (\i -> do { !a <- small 1000 [i]; !b <- large 3000 a; b }); spin 200000000#; 0 };
inner n = if n == 0 then do { shift# (\k () -> resumer k); x <- work (); x + 1 } else do { x <- inner (n - 1); x + 1 };
outer n = do { x <- inner n; x + 1 };
resumer k = do { x <- applyContinuation# k Unit; y <- applyContinuation# k Unit; x + y };
main () = do { depth <- head (getArgs ()); x <- reset# (\() -> outer (readInt depth)); print x };
STG
flags='-O0 --folded-time time --folded-allocation allocation'
run_profiler work.stg 5000
assert_equal 'the program runs' "$status $(cat "$stdout")" '0 10004'
assert_success 'an allocation stack runs through the resumed continuation' \
  grep -E ';main;(.*;)?resumer;outer;inner;work;(.*;)?large [0-9]+$' allocation
assert_success 'a time stack runs through the resumed continuation' \
  grep -E ';main;(.*;)?resumer;outer;inner;work;spin [0-9]+$' time
assert_success 'the text report lists functions' grep -E '% +large in work.stg$' "$stderr"
assert_equal 'a function that does not allocate has no bytes' "$(get_function_share spin bytes)" 0
assert_success 'the total of a caller includes its callees' test "$(get_function_share outer bytes)" -ge 95

run_profiler work.stg 1
assert_equal 'allocation is divided as it happened, 1 to 3' \
  "$(($(get_function_share large bytes) / 20)) $(($(get_function_share small bytes) / 20))" '3 1'
assert_equal 'the samples cover the bytes allocated' \
  "$(query_profile 'int 0.5 + 10 * sum0(map { $_->{self_bytes} } @{$p->{functions}}) / $p->{totals}{allocated_bytes}')" 10

run_profiler work.stg 1000000
assert_success 'a stack of a million frames keeps its oldest functions' grep -E ';main;(.*;)?outer;inner' allocation

flags=--runtime=debug
run_profiler "$SOURCE/examples/effects.stg" +RTS -DS -A4k --record-heap
assert_success 'sampling passes the heap checker' cmp "$stdout" "$SOURCE/testsuite/examples/effects.stdout"
done_testing
