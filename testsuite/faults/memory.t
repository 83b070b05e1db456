#!/bin/sh
# Each allocation fails in turn. A program either reports that it is out of memory, or succeeds.
. "$SOURCE/testsuite/embed/common.sh"

! is_sanitized || skip_all 'a sanitizer has its own malloc'
! is_emulated || skip_all 'an emulator is slow to start so often, and needs more address space'
test_directory=$SOURCE/testsuite/faults
soak_directory=$SOURCE/testsuite/soak
. "$test_directory/allocation_failure.sh"

assert_success 'the program builds' \
  "$REPRISE" build -i "$soak_directory" "$test_directory/main.stg" "$test_directory/allocation_failure.c" -o program
assert_success 'the program handles the failure of any single allocation' \
  fail_each_allocation one worked ./program +RTS --schedule-seed=1
assert_success 'the program handles the failure of all allocations from any point' \
  fail_each_allocation all worked ./program +RTS --schedule-seed=1

echo 'main () = do { fork# (\() -> Unit); length (take 3000000 (iterate id 1)); delay# 1#; putStrLn "worked" };' >timed.stg
require_success "$REPRISE" build --rtsopts=all timed.stg "$test_directory/allocation_failure.c" -o timed
assert_success 'the program handles allocation failures with a timer, an eventlog and statistics' \
  fail_each_allocation one worked ./timed +RTS -l -sstatistics

run_under_each_limit() {
  for megabytes in 8 64 128 160 192 224 256 384 512 1024; do
    run_command prlimit --as=$((megabytes << 20)) ./program
    check_outcome worked || return
  done
  [ "$status" = 0 ]
}
assert_success 'the program handles each limit on its address space' run_under_each_limit

cat >own.c <<'END'
#include <gmp.h>
#include <stdlib.h>
static void *allocate(size_t size_bytes) { exit(42); }
__attribute__((constructor)) static void choose(void) { mp_set_memory_functions(allocate, 0, 0); }
END
run_command "$REPRISE" run -i "$soak_directory" own.c "$test_directory/main.stg"
assert_equal "a program's own allocator for GMP is kept" "$status" 42

assert_success 'the library builds' "$REPRISE" build --library -i "$soak_directory" "$test_directory/Work.stg" -o work.o
assert_success 'the host builds' \
  compile_host "$BUILD" -D_GNU_SOURCE "$test_directory/host.c" "$test_directory/allocation_failure.c" work.o -o host
assert_stdout 'a host survives allocation failures in its runtime' passed ./host
done_testing
