# shellcheck shell=sh
# The comparison with peers, on small inputs and with Reprise alone.
. "$SOURCE/testsuite/harness/tap.sh"

run_peers() {
  "$SOURCE/testsuite/bench/peers" -b "$BUILD" -s -p none "$@"
}

check_report() {
  pattern=$1
  shift
  run_peers "$@" >report && grep -E "$pattern" report
}

assert_success 'the effects group times each program' check_report '^handler_sieve +[0-9.]+$' effects
assert_success 'the effect-library group compares Control.Effect with the primops' \
  check_report '^handler_sieve( +[0-9.]+){3} \([0-9.]+-[0-9.]+\)$' effect-library
assert_success 'the depth group reports a cost for each depth' \
  check_report '^100000 +[0-9.]+$' depth/deep_multishot
assert_success 'the sched group reports bytes per coroutine' \
  check_report 'bytes of peak RSS for each coroutine: [0-9]' sched
assert_success 'the data group times each program' check_report '^writes_scattered +[0-9.]+$' data
assert_success 'the library group times each program' check_report '^word_frequency +[0-9.]+$' library
assert_success 'the foreign group times a callback' check_report '^callback +[0-9.]+$' foreign
assert_success 'the threads group runs each program' check_report '^bytes_each +[0-9]+$' threads
assert_success 'the hello group times a build' check_report '^elapsed +[0-9.]+$' hello
assert_success 'the compile-time group builds and runs both program shapes' \
  check_report '^long_function( +[0-9.]+){3}$' compile-time
assert_failure 'an unknown group is rejected' 'no group called missing' \
  "$SOURCE/testsuite/bench/peers" -b "$BUILD" missing
assert_failure 'an unknown program is rejected' 'no program called missing' \
  "$SOURCE/testsuite/bench/peers" -b "$BUILD" -p none effects/missing

# The statistics, on scripted costs. This replacement for `measure` logs each run, and reports the next line of
# the file for its implementation, program and GHCRTS.
mkdir -p mock/obj/bench
cat >mock/obj/bench/measure <<'END'
#!/bin/sh
costs=${2#./}.$3${GHCRTS-}
echo "$costs" >>log
cost=$(sed -n "$(grep -cxF "$costs" log)p" "$costs")
echo "$cost $cost ${cost}000000" >"$1"
END
chmod +x mock/obj/bench/measure

# write_costs FILE COST...
write_costs() {
  costs_file=$1
  shift
  printf '%s\n' "$@" >"$costs_file"
}

# run_harness SCRIPT: prints the script's output with single spaces.
run_harness() {
  : >log
  # shellcheck disable=SC2016 # for the inner shell
  BENCH=$SOURCE/testsuite/bench BUILD=$PWD/mock RUNS=5 SMALL='' PROGRAM='' LC_ALL=C \
    sh -euc 'unset GHCRTS; . "$BENCH/harness.sh"; nursery_sizes="1m 4m"; eval "$0"' "$1" | tr -s ' '
}

# The median of the ratios is 3, but the ratio of the medians is 2, and that of the minima is 6.
write_costs reprise.first 1 2 4 8 10
write_costs ghc.first-A1m 9
write_costs ghc.first-A4m 1 6 6 8 8 50
write_costs ghc-9.10.first-A1m 1 9 9 9 9 9
write_costs ghc-9.10.first-A4m 9
write_costs reprise.second 3 3 3 3 3
write_costs ghc.second-A1m 1 6 6 6 6 6
write_costs ghc.second-A4m 9
write_costs ghc-9.10.second-A1m 9
write_costs ghc-9.10.second-A4m 1 1 1 1 1 1
printf '%s\n' 'first | | | 1 |' 'second | | | 1 |' >programs
# shellcheck disable=SC2016 # for the inner shell
run_harness 'implementations="reprise ghc ghc-9.10"; compare_times <programs
  report_target mean "$(summarise_mean_ratio "$ghcs")" ">=" 1
  report_target worst "$(summarise_min_ratio "$ghcs")" ">=" 1
  report_target best "$(summarise_max_ratio "$ghcs")" "<=" 4
  echo numbers "$(get_mean_ratio ghc-9.10 ghc | cut -c 1-4)" "$(get_min_ratio ghc)"' >report
assert_equal 'a row has median times, and median ratios with their spread' "$(grep '^first' report)" \
  'first 4.000 8.000 3.00 (1.00-6.00) 9.000 2.25 (0.90-9.00)'
assert_equal 'each round runs every implementation once, and GHC with its fastest nursery' "$(sed -n 5,10p log | xargs)" \
  'reprise.first ghc.first-A4m ghc-9.10.first-A1m reprise.first ghc.first-A4m ghc-9.10.first-A1m'
assert_equal 'the geometric mean uses the fastest GHC for each program' "$(grep mean: report | cut -d ' ' -f 2-)" \
  'mean: 1.00 (0.58-1.41), target >= 1'
assert_equal 'a median below its target is missed' "$(grep worst: report)" 'MISSED worst: 0.33 (0.33-0.33), target >= 1'
assert_equal 'a target applies to the median alone' "$(grep best: report)" 'met best: 3.00 (1.00-6.00), target <= 4'
assert_equal 'get_mean_ratio and get_min_ratio print one number' "$(grep numbers report)" 'numbers 0.43 2'

write_costs ghc.first 2 4 8 16 20
assert_equal 'peak RSS is the median of runs with default options' \
  "$(run_harness 'implementations="reprise ghc"; head -n 1 programs | compare_memory' | grep '^first')" \
  'first 4 8 2.00 (2.00-2.00)'
# shellcheck disable=SC2016 # for the inner shell
assert_equal 'measure_tuned selects the median run' "$(run_harness 'measure_tuned "" ghc first; echo "$cpu"')" 8
done_testing
