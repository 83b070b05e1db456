#!/bin/sh
# System.IO blocks only the thread that calls it. Otherwise each of these would deadlock.
. "$SOURCE/testsuite/os/common.sh"

build_program streams
mkfifo fifo
assert_stdout 'UTF-8 sequences that are split across reads are decoded' '(False,True)' ./streams split
assert_stdout 'a prompt is flushed before the wait' answer ./streams prompt
assert_stdout 'a FIFO works when its writer opens it first' 200000 ./streams writer-first
assert_stdout 'a FIFO works when its reader opens it first' 200000 ./streams reader-first
assert_stdout 'a child process has the default action for SIGPIPE' 13 env --default-signal=PIPE ./streams child
done_testing
