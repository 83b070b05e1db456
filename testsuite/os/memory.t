#!/bin/sh
# The heap follows resource limits, and returns the memory that it no longer needs.
. "$SOURCE/testsuite/os/common.sh"

! is_sanitized || skip_all 'a sanitizer needs more address space'
! is_emulated || skip_all 'an emulator needs more address space'
build_program memory
for resource in as data; do
  limit=--$resource=$((256 << 20))
  assert_stdout "$limit leaves address space for threads and malloc" 1 prlimit "$limit" ./memory headroom
  assert_failure "$limit sets the default of -K" 'stack overflow' prlimit "$limit" ./memory deep
done
assert_stdout 'large and small objects share the limit' 5400000 prlimit --as=$((256 << 20)) ./memory large-then-small
assert_stdout 'an explicit collection returns memory' True ./memory explicit
assert_stdout 'an idle collection returns memory' True ./memory idle +RTS -I0.01
assert_stdout 'pinned arrays share a page across collections' True ./memory pinned
done_testing
