#!/bin/sh
# Waiting works whatever the program does with descriptors.
. "$SOURCE/testsuite/os/common.sh"

build_program descriptors
assert_stdout 'a reused number is not woken by its old file' '[3,16]' ./descriptors reuse
assert_stdout 'an old epoll registration wakes no thread' '[3,16]' ./descriptors reuse-many +RTS -I100
assert_stdout 'a descriptor that is closed in the epoll set raises' '[17,3]' ./descriptors closed-many +RTS -I0.01
assert_stdout 'a replaced epoll descriptor is neither used nor closed' 1 ./descriptors replaced +RTS -I100
assert_stdout 'sleeping holds no descriptor' 3 ./descriptors close-all
if is_sanitized; then
  skip 'waiting needs no free descriptor' 'the leak checker needs one'
else
  assert_stdout 'waiting needs no free descriptor' -1 sh -c 'ulimit -n 300 && exec ./descriptors exhausted'
fi
assert_failure 'writing to a closed stdout fails' 'Bad file descriptor' sh -c './descriptors no-stdout +RTS -l >&-'
assert_no_match "the eventlog does not reuse stdout's descriptor" lost descriptors.eventlog
assert_no_output "a file that the program opens does not reuse stdout's descriptor" cat file
done_testing
