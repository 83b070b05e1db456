# shellcheck shell=sh disable=SC2154,SC2034
# what each pass of the optimiser saves, in instructions and allocation

command -v valgrind >/dev/null || exec echo 'skipped: it needs valgrind'
copy_sources passes

# count_instructions EXECUTABLE OUTPUT ARGUMENTS...: sets `instructions` and `bytes`.
count_instructions() {
  executable=$1 expected_output=$2
  shift 2
  actual=$(valgrind --tool=callgrind --callgrind-out-file=profile --log-file=valgrind.log \
    "./$executable" "$@" +RTS -s 2>statistics) || die "$executable $* failed"
  [ "$actual" = "$expected_output" ] || die "$executable $* printed $actual, not $expected_output"
  instructions=$(sed -n 's/^totals: //p' profile)
  bytes=$(awk '/bytes allocated/ { gsub(",", ""); print $1 }' statistics)
  has_measured=yes
}

# compare_without_pass PASS OUTPUT ARGUMENTS...
compare_without_pass() {
  pass=$1
  shift
  is_selected "$pass" || return 0
  count_instructions reprise "$@"
  with_instructions=$instructions with_bytes=$bytes
  run_quietly "$REPRISE" build main.stg --unchecked --no-opt="$pass" -o without
  count_instructions without "$@"
  shift
  print_row_label "$pass, $*"
  for figure in "$with_instructions" "$instructions" "$with_bytes" "$bytes"; do
    print_cell "$(calculate "$figure / 1e6")" 2
  done
  echo
}

build_with_reprise main.stg
print_row_label 'Millions' && print_cell instructions && print_cell without && print_cell bytes && print_cell without && echo
compare_without_pass import 500000500000 sum_to 1000000
[ -z "$SMALL" ] || return 0
compare_without_pass simplify 500000500000 sum_to 1000000
compare_without_pass saturate 187500750000 composed 500000
compare_without_pass inline 196418 fib 27
compare_without_pass resume 0 countdown 200000
compare_without_pass branch 387968 collatz 5000
compare_without_pass instantiate 500002 pipeline 500000
compare_without_pass strictness 500000500000 sum_to 1000000
compare_without_pass sink 500002 pipeline 500000
compare_without_pass fuse 500002 pipeline 500000
compare_without_pass records 1147 distinct 3000
compare_without_pass static-args 1147 distinct 3000
compare_without_pass specialise 196418 fib 27
compare_without_pass guess 500000500000 sum_to 1000000
compare_without_pass speculate 83332083337500 area 100000
compare_without_pass evaluated 973375 digits 50000
compare_without_pass unbox 500000500000 sum_to 1000000
compare_without_pass results 196418 fib 27
compare_without_pass unroll 196418 fib 27
compare_without_pass contify 0 countdown 200000
compare_without_pass tail-resume 0 countdown 200000
compare_without_pass lift 973375 digits 50000
compare_without_pass attempt 19999900000 totals 200000
compare_without_pass run-ahead 501500 copies 500
