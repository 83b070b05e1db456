# shellcheck shell=sh
# The functions that the files in groups/ use. Each group runs in its own directory in the build tree.
#
# An implementation is an executable in that directory. All implementations of a group take the same arguments.
# A sample is one figure from one round, and the file `results` holds the samples of the current table.
# A summary is three numbers in one string: the median over the rounds, the minimum and the maximum.

implementations=
has_measured=
excluded_pairs=
ghcs='ghc ghc-9.6 ghc-9.10'
nursery_sizes='1m 4m 16m 32m 128m'
round=1
time_heading='CPU seconds'

die() {
  printf 'bench-peers: %s\n' "$*" >&2
  exit 1
}

calculate() {
  awk "BEGIN { printf \"%.9f\", ($1) }"
}

is_true() {
  awk "BEGIN { exit !($1) }"
}

check_program_was_measured() {
  [ -n "$has_measured" ] || [ -z "$PROGRAM" ] || die "this group has no program called $PROGRAM"
}

# Succeeds if the command line selects the program $1.
is_selected() {
  [ -z "$PROGRAM" ] || [ "$PROGRAM" = "$1" ]
}

# Building ---------------------------------------------------------------------------------------

# copy_sources DIRECTORY: copies a directory of testsuite/bench here, since peers write beside their sources.
copy_sources() {
  cp -Rpu "$BENCH/$1/." .
}

run_quietly() {
  "$@" >build.log 2>&1 || die "$* failed: $(cat build.log)"
}

# Succeeds if $PEERS selects the compiler $1 and it is on PATH.
is_peer_available() {
  case " $PEERS " in ' all ' | *" $1 "*) ;; *) return 1 ;; esac
  command -v "$1" >/dev/null && return
  echo "$1 is not on PATH, so it is skipped"
  return 1
}

register_implementation() {
  implementations="$implementations $1"
}

is_registered() {
  case "$implementations " in *" $1 "*) ;; *) return 1 ;; esac
}

# build_reprise_variant IMPLEMENTATION FILE [OPTIONS...]: a build by Reprise. A table shows a ratio for it,
# as for a peer, unless its name starts with "reprise".
build_reprise_variant() {
  variant=$1
  shift
  run_quietly "$REPRISE" build "$@" --unchecked -o "$variant"
  register_implementation "$variant"
}

# build_with_reprise FILE [OPTIONS...]
build_with_reprise() {
  build_reprise_variant reprise "$@"
}

# build_with_ghc COMPILER FILE [OPTIONS...]
build_with_ghc() {
  is_peer_available "$1" || return 0
  run_quietly "$@" -O2 -rtsopts -outputdir "$1.${2##*/}.objects" -o "$1"
  register_implementation "$1"
}

# build_with_all_ghcs FILE [OPTIONS...]: every version in $ghcs.
build_with_all_ghcs() {
  for compiler in $ghcs; do build_with_ghc "$compiler" "$@"; done
}

# build_with_ocaml FILE
build_with_ocaml() {
  is_peer_available ocamlopt-5.4 || return 0
  run_quietly ocamlopt-5.4 -O3 "$1" -o ocaml
  register_implementation ocaml
}

# build_with_chez FILE.ss VARIANT...: an implementation chez-VARIANT for each, which is its first argument.
build_with_chez() {
  is_peer_available scheme || return 0
  echo "(optimize-level 3) (compile-program \"$1\")" >compile.ss
  run_quietly scheme --script compile.ss
  object=${1%.ss}.so
  shift
  for variant; do
    printf '#!/bin/sh\nexec scheme --program %s %s "$@"\n' "$object" "$variant" >"chez-$variant"
    chmod +x "chez-$variant"
    register_implementation "chez-$variant"
  done
}

# Measuring --------------------------------------------------------------------------------------

# measure_once OUTPUT COMMAND...: checks the output, and appends the costs to the file `runs`.
measure_once() {
  expected=$1
  shift
  actual=$("$BUILD/obj/bench/measure" report "$@" </dev/null) || die "$* failed"
  [ "$actual" = "$expected" ] || die "$* printed $actual, not $expected"
  cat report >>runs
  has_measured=yes
}

# Sets cpu and elapsed, in seconds, and peak_bytes, from the best of `runs`.
select_fastest_run() {
  sort -n runs >sorted
  # shellcheck disable=SC2034
  read -r cpu elapsed peak_bytes <sorted
}

# Prints the time of the last measurement, for select_nursery and compare_times. A group may redefine it.
get_measured_time() {
  echo "$cpu"
}

# measure_fastest OUTPUT COMMAND...: the best of $RUNS runs.
measure_fastest() {
  : >runs
  for _ in $(seq "$RUNS"); do
    measure_once "$@"
  done
  select_fastest_run
}

# measure_default OUTPUT IMPLEMENTATION ARGUMENTS...: one run, with its default options.
measure_default() {
  expected_output=$1 executable=./$2
  shift 2
  : >runs
  measure_once "$expected_output" "$executable" "$@"
  select_fastest_run
}

# select_nursery OUTPUT IMPLEMENTATION ARGUMENTS...: for a GHC, runs once with each of $nursery_sizes, and saves the
# fastest option for measure_with_nursery. These runs are not samples, because taking their minimum biases them.
select_nursery() {
  case $2 in ghc*) ;; *) return 0 ;; esac
  : >nursery_times
  for nursery_size in $nursery_sizes; do
    echo "-A$nursery_size" >"$2.nursery"
    measure_with_nursery "$@"
    echo "$(get_measured_time) -A$nursery_size" >>nursery_times
  done
  sort -n nursery_times | sed -n '1s/.* //p' >"$2.nursery"
}

# measure_with_nursery OUTPUT IMPLEMENTATION ARGUMENTS...: one run, with the option that select_nursery saved.
measure_with_nursery() {
  case $2 in ghc*) read -r GHCRTS <"$2.nursery" && export GHCRTS ;; esac
  measure_default "$@"
  unset GHCRTS
}

# measure_tuned OUTPUT IMPLEMENTATION ARGUMENTS...: the median of $RUNS consecutive runs, at the best nursery size.
measure_tuned() {
  select_nursery "$@"
  : >tuned_runs
  for _ in $(seq "$RUNS"); do
    measure_with_nursery "$@"
    cat runs >>tuned_runs
  done
  sort -n tuned_runs | sed -n "$(((RUNS + 1) / 2))p" >runs
  select_fastest_run
}

# run_rounds COMMAND...: runs the command $RUNS times. It should take one sample of every implementation.
run_rounds() {
  for round in $(seq "$RUNS"); do "$@"; done
  round=1
}

# record_sample PROGRAM IMPLEMENTATION FIGURE
record_sample() {
  echo "$1 $2 $3 $round" >>results
}

# sample_command PROGRAM IMPLEMENTATION OUTPUT COMMAND...: records the CPU seconds of one run.
sample_command() {
  sampled_program=$1 sampled_implementation=$2
  shift 2
  : >runs
  measure_once "$@"
  select_fastest_run
  record_sample "$sampled_program" "$sampled_implementation" "$cpu"
}

# for_each_implementation FUNCTION OUTPUT PROGRAM ARGUMENTS...: calls FUNCTION OUTPUT IMPLEMENTATION PROGRAM ARGUMENTS...
# for each implementation that can run the program.
for_each_implementation() {
  each_function=$1 each_output=$2
  shift 2
  for implementation in $implementations; do
    if can_run "$implementation" "$1"; then "$each_function" "$each_output" "$implementation" "$@"; fi
  done
}

# These two take the arguments that for_each_implementation passes.
sample_time() {
  measure_with_nursery "$@"
  record_sample "$3" "$2" "$(get_measured_time)"
}

sample_memory() {
  measure_default "$@"
  record_sample "$3" "$2" "$(calculate "$peak_bytes / 1e6")"
}

# exclude_programs IMPLEMENTATION PROGRAM...
exclude_programs() {
  excluded_implementation=$1
  shift
  for program; do excluded_pairs="$excluded_pairs $excluded_implementation/$program"; done
}

can_run() {
  case "$excluded_pairs " in *" $1/$2 "*) return 1 ;; esac
}

# Reporting --------------------------------------------------------------------------------------

# print_cell VALUE [DECIMALS]
print_cell() {
  if [ $# = 1 ]; then printf ' %12s' "$1"; else printf " %12.$2f" "$1"; fi
}

print_row_label() {
  printf '%-26s' "$1"
}

# format_summary SUMMARY: also accepts a single number.
format_summary() {
  echo "$1" | awk '{ printf "%.2f", $1 } NF == 3 { printf " (%.2f-%.2f)", $2, $3 }'
}

# print_ratio_cell TEXT
print_ratio_cell() {
  printf ' %19s' "$1"
}

# report_target TEXT VALUE OPERATOR LIMIT: VALUE is a number, or a summary whose median is compared.
report_target() {
  verdict=MISSED
  if is_true "${2%% *} $3 $4"; then verdict=met; fi
  [ -z "$SMALL" ] || verdict='(small)'
  printf '%-7s %s: %s, target %s %s\n' "$verdict" "$1" "$(format_summary "$2")" "$3" "$4"
}

# for_each_row FUNCTION: calls it with a program's name and arguments, and the output to expect, for
# each row of a table on standard input. A row is
#   NAME | SMALL ARGUMENTS | THEIR OUTPUT | LARGE ARGUMENTS | THEIR OUTPUT
for_each_row() {
  sed 's/ *| */|/g' >table
  while IFS='|' read -r name small small_output arguments output; do
    [ -z "$SMALL" ] || arguments=$small output=$small_output
    if is_selected "$name"; then "$1" "$name $arguments" "$output"; fi
  done <table
}

# print_heading TEXT
print_heading() {
  print_row_label "$1"
  for implementation in $implementations; do
    print_cell "$implementation"
    case $implementation in reprise*) ;; *) print_ratio_cell 'ratio (min-max)' ;; esac
  done
  echo
}

# print_result PROGRAM DECIMALS: the median of $implementation, and for a peer its figure over Reprise's.
print_result() {
  result=- result_ratio=-
  result_median=$(get_median "$1" "$implementation")
  if [ -n "$result_median" ]; then
    result=$(printf "%.$2f" "$result_median")
    result_ratio=$(format_summary "$(summarise_ratio "$1" "$implementation")")
  fi
  print_cell "$result"
  case $implementation in reprise*) ;; *) print_ratio_cell "$result_ratio" ;; esac
}

# print_result_row PROGRAM DECIMALS
print_result_row() {
  print_row_label "$1"
  for implementation in $implementations; do print_result "$@"; done
  echo
}

# record_result PROGRAM FIGURE DECIMALS: records and prints a figure of $implementation that is measured only once.
record_result() {
  record_sample "$1" "$implementation" "$2"
  print_result "$1" "$3"
}

# Times every implementation on a table of programs.
compare_times() {
  : >results
  print_heading "$time_heading"
  for_each_row compare_time_row
  print_row_label 'geometric mean'
  for implementation in $implementations; do
    print_cell ''
    case $implementation in
    reprise*) ;;
    *) print_ratio_cell "$(format_summary "$(summarise_mean_ratio "$implementation")")" ;;
    esac
  done
  echo
}

# shellcheck disable=SC2086 # $1 is a program and its arguments
compare_time_row() {
  for_each_implementation select_nursery "$2" $1
  run_rounds for_each_implementation sample_time "$2" $1
  print_result_row "${1%% *}" 3
}

# Measures the peak RSS of every implementation on a table of programs, with default options.
compare_memory() {
  : >results
  print_heading 'Peak RSS, MB'
  for_each_row compare_memory_row
}

# shellcheck disable=SC2086 # $1 is a program and its arguments
compare_memory_row() {
  run_rounds for_each_implementation sample_memory "$2" $1
  print_result_row "${1%% *}" 0
}

# print_ratios HEADING PEERS [OURS]: a table of ratios for a pair that compare_times has no column for.
print_ratios() {
  echo "$1"
  shift
  query_results ratios "$@" | while read -r ratio_program ratio_summary; do
    print_row_label "$ratio_program" && print_ratio_cell "$(format_summary "$ratio_summary")" && echo
  done
}

# Compares the implementation `library` with `reprise`, which uses the bare primops, on the programs that have effects.
compare_effect_library() {
  grep ' | ' "$BENCH/groups/effects.sh" | grep -v '^fibonacci_recursive ' >programs
  compare_times <programs
  has_ratios library || return 0
  report_target "geometric mean of the library's time over the primops'" "$(summarise_mean_ratio library)" '<=' 1.5
  report_target 'worst ratio' "$(summarise_max_ratio library)" '<=' 1.5
}

# Statistics -------------------------------------------------------------------------------------

# query_results QUERY PEERS [OURS [PROGRAM]]: see statistics.awk.
query_results() {
  awk -v query="$1" -v peers="$2" -v ours="${3:-reprise}" -v program="${4-}" -f "$BENCH/statistics.awk" results
}

# summarise_figure PROGRAM IMPLEMENTATION
summarise_figure() {
  query_results figure '' "$2" "$1"
}

# get_median PROGRAM IMPLEMENTATION
get_median() {
  summarise_figure "$@" | cut -d ' ' -f 1
}

# summarise_ratio PROGRAM PEERS [OURS]
summarise_ratio() {
  query_results ratios "$2" "${3-}" | awk -v program="$1" '$1 == program { print $2, $3, $4 }'
}

# invert_summary SUMMARY: the summary of the reciprocal ratios.
invert_summary() {
  echo "$1" | awk '{ print 1 / $1, 1 / $3, 1 / $2 }'
}

# list_ratios PEERS [OURS]: for each program in `results`, the median ratio of the best of PEERS to OURS.
list_ratios() {
  query_results ratios "$@" | cut -d ' ' -f 2
}

# The remaining functions take the arguments of list_ratios.
has_ratios() {
  [ -n "$(list_ratios "$@")" ]
}

summarise_mean_ratio() {
  query_results mean "$@"
}

# The summary of the program with the lowest median ratio.
summarise_min_ratio() {
  query_results ratios "$@" | cut -d ' ' -f 2- | sort -g | sed -n 1p
}

summarise_max_ratio() {
  query_results ratios "$@" | cut -d ' ' -f 2- | sort -g | sed -n '$p'
}

get_mean_ratio() {
  summarise_mean_ratio "$@" | awk '{ median = $1 } END { print median + 0 }'
}

get_min_ratio() {
  summarise_min_ratio "$@" | awk '{ median = $1 } END { print median + 0 }'
}
