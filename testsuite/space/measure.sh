# shellcheck shell=sh
# Finds the cases of a generated program whose live heap grows with their size. SEED picks other
# programs, and CASES says how many cases each has.

seed=${SEED:-1}
case_count=${CASES:-24}
small_size=20000
# A leak of two words for each element is 2.9 MB, of which a major collection sees at least a third.
max_growth_bytes=700000

generate_program() {
  "$BUILD/obj/testsuite/space/generate" "$1" "$seed" "$case_count"
}

# print_max_live PROGRAM CASE SIZE: appends the result to PROGRAM.results. It reads either runtime's -s.
print_max_live() {
  "./$1" "$2" "$3" +RTS -s -A256k -O256k 2>statistics >>"$1.results" || return
  sed -nE 's/,//g; s/^ *([0-9]+) bytes (live at most|maximum residency).*/\1/p' statistics | grep .
}

# Writes the indices of the cases that take constant space to PROGRAM.constant.
measure_cases() {
  rm -f "$1.results"
  for index in $(seq 0 $((case_count - 1))); do
    small=$(print_max_live "$1" "$index" $small_size) || return
    large=$(print_max_live "$1" "$index" $((10 * small_size))) || return
    [ $((large - small)) -gt $max_growth_bytes ] || echo "$index"
  done >"$1.constant"
}

# check_no_new_leak SOURCE PROGRAM REFERENCE: prints each case that grows only in PROGRAM.
check_no_new_leak() {
  test -s "$3.constant" && test -s "$2.results" || return
  grep -vxFf "$2.constant" "$3.constant" >leaking_cases
  [ $? = 1 ] && return
  while read -r index; do grep "^case$index n" "$1"; done <leaking_cases
  return 1
}

# compare_space_usage SOURCE PROGRAM REFERENCE
compare_space_usage() {
  assert_success "seed $seed: $2 runs" measure_cases "$2"
  assert_success "seed $seed: $2 grows only where $3 does" check_no_new_leak "$@"
  [ ! -f "$3.results" ] || assert_success "seed $seed: $2 has the results of $3" cmp "$2.results" "$3.results"
}
