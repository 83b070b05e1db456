# shellcheck shell=sh
# shellcheck disable=SC2016 # the queries are Perl
# Statistics, profiles and the eventlog with several capabilities.
. "$SOURCE/testsuite/harness/tap.sh"
. "$SOURCE/testsuite/profile/common.sh"

cp "$SOURCE/testsuite/profile/parallel.stg" .
flags=-O0
require_success "$REPRISE" build -O0 --rtsopts=all parallel.stg -o program

run_command ./program spark +RTS -s
assert_no_match 'with one capability, -s has no lines about capabilities' 'capabilities|sparks|wall' "$stderr"
run_command ./program spark +RTS -s -N2
for line in '2 capabilities' '3 sparks created' '[0-3] sparks converted' 's of wall time in all'; do
  assert_success "-s prints: $line" grep " $line\$" "$stderr"
done
run_command ./program spark +RTS -t --machine-readable -N2
assert_success '-t prints the number of capabilities' grep -F '("n_capabilities", "2")' "$stderr"

list_site_counts() {
  query_profile 'sort(map({ join ":", @$_{qw(location captures resumes one_shot_resumes resumed_never resumed_once
    resumed_many words_captured words_resumed)} } @s), map { "$_->{location}:$_->{resumes}" } @{$p->{resume_sites}})'
}

# Each thread's first chunk holds its whole stack, so the copying does not depend on the schedule.
run_profiler parallel.stg resume +RTS -ki16k
expected=$(list_site_counts)
for arguments in 'resume +RTS -N2' 'resume +RTS -N8 -A64k' 'grow +RTS'; do
  # shellcheck disable=SC2086 # a list of words
  run_profiler parallel.stg $arguments -ki16k -s
  assert_equal "$arguments: the sites have the counts of one capability" "$(list_site_counts)" "$expected"
  assert_equal "$arguments: the sites sum to the totals" "$(sum_site_counters)" "$(get_printed_totals)"
done

flags='-O0 --heap'
run_profiler parallel.stg retain +RTS -N2
for function in buildFirst buildSecond; do
  assert_success "the allocation of $function is sampled" test "$(get_function_share $function bytes)" -gt 30
done
assert_equal 'the retainers hold the objects of both capabilities' \
  "$(query_profile 'sum0 map { $_->{frames}[-1] eq "Link" ? $_->{bytes} : 0 } @{$p->{heap}{stacks}}')" 4800000
run_command ./program retain +RTS -N2 -hT
assert_success '-hT counts the objects of both capabilities' grep -x "$(printf 'Link\t4800000')" program.hp
run_command ./program retain +RTS -N2 -hc
for function in buildFirst buildSecond; do
  assert_success "-hc has a band for $function" grep -E "^parallel.stg:${function}[[:space:]][0-9]{7}\$" program.hp
done

flags=-O0
for job in exit safe-exit; do
  run_profiler parallel.stg $job +RTS -N2
  assert_equal "$job: the profile is complete" \
    "$status $(query_profile '$p->{complete} + 0, $p->{totals}{captures} - sum0 map { $_->{captures} } @s')" '9 1 0'
done

if ! command -v ghc-events >/dev/null; then
  skip 'the eventlog' 'no ghc-events'
  done_testing
  exit
fi

validate_eventlog() {
  for machine in threads threadrun; do
    assert_success "$1: the states of $machine are valid" sh -c "ghc-events validate $machine program.eventlog | grep '^Valid'"
  done
}

run_command ./program grow +RTS -l -s
ghc-events show program.eventlog >events
validate_eventlog grow
collections=$(awk '/ (minor|major) collections$/ && !/ s / { sum += $1 } END { print sum }' "$stderr")
for index in 0 1; do
  assert_equal "capability $index is created and deleted, and logs each collection" \
    "$(grep -cE "(created|deleted) cap $index\$" events) $(grep -c "cap $index: finished GC" events)" "2 $collections"
done
assert_equal 'each capture is logged by its own capability' \
  "$(grep -c 'cap 0: capture' events) $(grep -c 'cap 1: capture' events)" '20600 20000'
for job in exit safe-exit; do
  run_command ./program $job +RTS -l-u -N2
  validate_eventlog $job
done
done_testing
