# shellcheck shell=sh
# shellcheck disable=SC2016 # the queries are Perl
# The counts are exact, and belong to the right lines.
. "$SOURCE/testsuite/harness/tap.sh"
. "$SOURCE/testsuite/profile/common.sh"

cp "$SOURCE/testsuite/profile/worked.stg" .
flags=-O0
resumed='resumed_never resumed_once resumed_many'
words='words_captured words_resumed words_thawed words_copied chunks_relinked'

run_profiler worked.stg never 10 10 7
assert_equal 'a site has its position, function and operation' \
  "$(get_site_members 0 location function operation)" 'worked.stg:6:15 never control0#'
assert_equal '7 captures of 10 words are counted' \
  "$(get_site_members 0 captures resumes "$resumed" "$words")" '7 0 7 0 0 70 0 0 70 0'
assert_equal 'a site that never resumes is advised to abort' \
  "$(query_profile '$p->{advice}[0]{text}')" 'never resumed: use abort#, which would save 70 words'

run_profiler worked.stg thrice 10 10 7
assert_equal 'three resumes of each continuation are counted' \
  "$(get_site_members 0 captures resumes "$resumed" "$words")" '7 21 0 0 7 70 210 0 280 0'
assert_equal 'copied words are attributed to the function of their frames' \
  "$(query_profile 'map { @$_{qw(function words)} } @{$p->{frames}}')" 'under 280'
assert_no_output 'a shallow multi-shot site gets no advice' list_advice_kinds

run_profiler worked.stg once 1 20 1
assert_equal 'captures at depths 1 to 20 are counted' \
  "$(get_site_members 0 captures "$resumed" "$words")" '20 0 20 0 210 210 0 420 0'
assert_equal 'a site has depth percentiles' "$(query_profile '@{$s[0]{depth}}{qw(p50 p90 p99 max)}')" '10 18 20 20'
assert_equal 'a site has a histogram of sizes' \
  "$(query_profile 'map { "$_->{min_words}:$_->{captures}" } @{$s[0]{sizes}}')" '16:5 8:8 4:4 2:2 1:1'
assert_no_output 'a shallow site is not advised to use one-shot resumes' list_advice_kinds

# Five words stay in the continuation, with a thaw frame of seven for the 495 that are frozen.
run_profiler worked.stg once 500 500 2 +RTS -ki1m
assert_equal 'frozen frames are counted' "$(get_site_members 0 "$words")" "$((2 * (12 + 495))) 24 990 2028 0"
assert_equal 'a deep site that resumes once is advised to use one-shot resumes' \
  "$(query_profile '$p->{advice}[0]{text}')" \
  'always resumed once: a one-shot resume at worked.stg:7:38 would save up to 990 words'
assert_equal 'frozen frames count towards the depth' "$(query_profile '$s[0]{depth}{p50}')" 500
run_profiler worked.stg oneShot 500 500 2 +RTS -ki1m
assert_equal 'a one-shot resume thaws no words' "$(get_site_members 0 one_shot_resumes "$words")" '2 1014 24 0 1038 2'
run_profiler worked.stg thrice 500 500 2 +RTS -ki1m
assert_equal 'a deep multi-shot capture is advised to be shallower' "$(list_advice_kinds)" depth

run_profiler worked.stg once 1 20 50000
assert_equal 'the counts of a long run are exact' "$(get_site_members 0 captures words_copied)" '1000000 21000000'
assert_equal 'the depths of a long run are sampled' \
  "$(query_profile '!!$s[0]{sampled}, abs($s[0]{depth}{p50} - 10) < 3')" '1 1'
assert_equal 'the sampled estimates sum to the exact totals' \
  "$(query_profile 'map { sum0 map { $_->{words} // $_->{captures} } @{$s[0]{$_}} } qw(frames stacks sizes)')" \
  '21000000 21000000 1000000'

run_profiler worked.stg oneShot 0 0 3
assert_equal 'empty continuations count' "$(get_site_members 0 captures resumes words_copied)" '3 3 0'

run_profiler worked.stg interrupt +RTS -s
assert_equal 'an interrupted thunk has no site' "$(get_site_members 0 location captures)" '(interrupted thunks) 0'
assert_equal 'an interrupted thunk is included in the totals' "$(sum_site_counters)" "$(get_printed_totals)"

# ---- The same counts as an ordinary build has, through the library and under the heap checker.

flags=--runtime=debug
for example in effects generators continuations; do
  file=$SOURCE/examples/$example.stg
  set -- +RTS -s -DS -A16k -kc1 --copy-limit=16w --schedule-seed=1
  run_command "$REPRISE" run $flags "$file" "$@"
  unprofiled_totals=$(get_printed_totals)
  assert_equal "$example runs without the profiler" "$status" 0
  run_profiler "$file" "$@"
  assert_success "$example has the same output under the profiler" \
    cmp "$stdout" "$SOURCE/testsuite/examples/$example.stdout"
  assert_equal "the sites of $example sum to the totals of an unprofiled build" \
    "$(sum_site_counters)" "$unprofiled_totals"
  assert_no_output "every site of $example is in its own file" \
    query_profile 'grep { !/examples/ } map { $_->{location} } @s'
done

cat >wrapped.stg <<'STG'
import Control.Effect;
effect = newEffect ();
ask () = perform effect Unit;
work () = do {
  perform effect Unit;
  ask (); ask ();
  forEach [1, 2, 3] (perform effect);
  forEach [1, 2, 3, 4] (\n ->
    perform effect n)
};
pointFree () = forEach (take 5 (iterate id 1)) (perform effect);
main () = forEach [work, pointFree] (\action -> handle effect action id (\_ k -> resume k Unit));
STG
for flags in -O0 -O2; do
  for stress in -A1m --collect-always '-ki1 -kc256'; do
    # shellcheck disable=SC2086 # a list of words
    run_profiler wrapped.stg +RTS $stress
    assert_equal "a capture in the library is at the line that called it, with $flags $stress" \
      "$(query_profile 'my %n; $n{$_->{line}} += $_->{captures} for @s; sort map { "$_:$n{$_}" } keys %n')" '11:5 3:2 5:1 7:3 9:4'
  done
done

cat >in_place.stg <<'STG'
get !t = control0# t (\k () -> prompt# t (\() -> applyContinuation# k 1));
main () = do { t <- newPromptTag# (); x <- prompt# t (\() -> do { a <- get t; b <- get t; a + b }); print x };
STG
run_profiler in_place.stg
assert_equal 'a handler that runs in place captures nothing' "$status $(query_profile 'scalar @s')" '0 0'
flags=--no-opt=tail-resume
run_profiler in_place.stg
assert_equal 'a tail-resumptive handler captures with --no-opt=tail-resume' \
  "$(query_profile 'sum0 map { $_->{captures} } @s')" 2

cat >inspected.stg <<'STG'
import Debug.Inspect;
main () = reset# (\() -> maskAsyncExceptions# (\() -> shift# (\k () -> do { text <- inspect k; putStr text })));
STG
run_profiler inspected.stg
assert_success "the inspector skips the profiler's marks" grep 'resumes masked$' "$stdout"

# ---- Chunks

flags=-O0
run_profiler worked.stg never 700 700 3000 +RTS -kc4k -ki4k
assert_equal 'a hot chunk boundary is reported' \
  "$(query_profile '@{$p->{overflows}[0]}{qw(function)}, !!$p->{overflows}[0]{hot}')" 'under 1'
assert_equal 'a hot chunk boundary gets advice on the chunk size' "$(list_advice_kinds)" 'abort chunk-size'
run_profiler worked.stg never 700 700 3000 +RTS -kc16k -ki4k
assert_equal 'a larger chunk size removes the hot boundary' "$(list_advice_kinds)" abort
run_profiler worked.stg once 1000000 1000000 1 +RTS -kc4k
assert_equal 'one deep recursion is not hot' \
  "$(query_profile '$p->{overflows}[0]{overflows} > 1000, !$p->{overflows}[0]{hot}')" '1 1'
assert_equal 'overflows sum to their total' "$(query_profile 'sum0 map { $_->{overflows} } @{$p->{overflows}}')" \
  "$(query_profile '$p->{totals}{stack_overflows}')"
done_testing
