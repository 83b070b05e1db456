#!/bin/sh
# Large programs run, and their code grows no faster than they do. With FULL_SIZE=1, which
# `make check-large` sets, they are as large as docs/stg.md promises.
. "$SOURCE/testsuite/harness/tap.sh"
. "$SOURCE/testsuite/command/large.sh"

# measure_dump STAGE SHAPE SIZE: prints the bytes of output, and the lines of its longest C function.
measure_dump() {
  "write_$2" "$3" >measured.stg
  "$REPRISE" dump measured.stg --stage="$1" >measured.dump && awk '{ bytes += length }
    /^[^ ].*{$/ { start = NR }  /^}/ && NR - start > max { max = NR - start }
    END { print bytes + 0, max + 0 }' measured.dump
}

# grows_linearly STAGE SHAPE
grows_linearly() {
  # shellcheck disable=SC2046
  set -- $(measure_dump "$1" "$2" 3000) $(measure_dump "$1" "$2" 6000)
  echo "bytes and lines: $*"
  [ $# = 4 ] && [ "$3" -lt $(($1 * 21 / 10)) ] && [ "$4" -lt 5000 ]
}

# assert_program_runs SHAPE SIZE FULL-SIZE
assert_program_runs() {
  size=$2
  [ -z "${FULL_SIZE:-}" ] || size=$3
  "write_$1" "$size" >"$1.stg"
  assert_equal "a program of shape $1 and size $size runs" \
    "$(run_with_limits "$REPRISE" run -j2 "$1.stg" +RTS -A16k 2>&1) $?" "$size 0"
}

for shape in constant_list list_of_variables list_of_calls nested_cases nested_ifs operators \
  alternatives statements lets lines; do
  assert_success "the C for $shape grows linearly, in small functions" grows_linearly c "$shape"
  [ "$(get_config_value BACKEND)" = C ] ||
    assert_success "the assembly for $shape grows linearly" grows_linearly assembly "$shape"
done

write_lines 400 >chain.stg
require_success "$REPRISE" build chain.stg -o chain
is_emulated || assert_success 'a chain of calls is not inlined into each caller' \
  test "$(nm -S -t d chain | awk '/ Main\./ { bytes += $2 } END { print bytes }')" -lt 40000

assert_program_runs constant_list 1000 100000
assert_program_runs list_of_variables 600 100000
assert_program_runs list_of_calls 300 100000
assert_program_runs nested_cases 150 10000
assert_program_runs nested_ifs 500 10000
assert_program_runs alternatives 1100 20000
assert_program_runs local_functions 30 5000
assert_program_runs operators 2000 50000
assert_program_runs parameters 30 500
assert_program_runs fields 30 1000
assert_program_runs constructors 30 5000
assert_program_runs lines 200 100000
assert_program_runs captured 1100 10000
assert_program_runs live_in_reset 2100 10000
assert_program_runs long_literals 7 7

assert_program_rejected() {
  "write_$1" "$2" >rejected.stg
  run_with_limits "$REPRISE" build -O1 rejected.stg -o rejected 2>errors
  assert_success "a program of shape $1 and size $2 is rejected" \
    grep "^rejected.stg:[0-9]*:[0-9]*: error: .*: the limit is $3\$" errors
}

write_ring() {
  echo "data T = T $(repeat_text 1000 ptr);"
  echo "f y = let { x0 = T x$1 $(repeat_text 999 y); $(repeat_text "$1" "x% = T x^ $(repeat_text 999 y);") } in x0;"
  write_main 'f one'
}

assert_program_rejected captured 40001 40000
assert_program_rejected fields 10000 20000000
assert_program_rejected ring 1000 1000000
done_testing
