#!/bin/sh
# `reprise repl` at a terminal, and with signals.
. "$SOURCE/testsuite/loader/common.sh"

# type_and_wait KEYS TEXT, where KEYS is a format for printf.
type_and_wait() {
  # shellcheck disable=SC2059
  printf "$1" >&3 && wait_for_text "$2" screen
}

# wait_for_prompt COUNT: waits until that many lines of the screen have a prompt.
wait_for_prompt() {
  for _ in $(seq 1200); do
    [ "$(grep -c 'stg> ' screen)" -lt "$1" ] || return 0
    sleep 0.05
  done
  return 1
}

# start_terminal: keys are written to descriptor 3.
start_terminal() {
  : >screen
  # shellcheck disable=SC2016
  SHELL=/bin/sh TERM=xterm timeout 100 script -qec 'exec "$REPRISE" repl' /dev/null <keys >screen &
  terminal=$!
  exec 3>keys
  wait_for_prompt 1
}

mkfifo keys
require_success start_terminal
printf 'kept <- newMutVar# 4000\r' >&3
require_success wait_for_prompt 2
assert_success 'a line can be edited' type_and_wait '+ 11\00111100 \r' 11111
require_success wait_for_prompt 3
require_success type_and_wait 'do { print (111 * 7); length (repeat 1) }\r' 777
assert_success 'Ctrl-C interrupts a loop' type_and_wait '\003' 'user interrupt'
require_success wait_for_prompt 4
require_success type_and_wait 'abandoned' abandoned
printf '\003' >&3
assert_success 'Ctrl-C at the prompt gives a new prompt' wait_for_prompt 5
assert_success 'the state survives Ctrl-C' type_and_wait 'readMutVar# kept + 321\r' 4321
require_success wait_for_prompt 6
printf '111 * 111\r' >&3
require_success wait_for_prompt 7
printf '\004' >&3
wait "$terminal"
assert_equal 'Ctrl-D ends the session successfully' $? 0

require_success start_terminal
assert_success 'the history is kept between sessions' type_and_wait '\020\r' 12321
require_success wait_for_prompt 2
printf ':quit\r' >&3
wait "$terminal"

# The compiler and the assemblers inherit the write end of this pipe as their standard error.
mkfifo messages
timeout 60 cat messages >/dev/null &
reader=$!
exec 3>&-
"$REPRISE" repl <keys >screen 2>messages &
repl=$!
exec 3>keys
require_success type_and_wait '111 * 5\n' 555
kill -KILL $repl
wait $reader
assert_equal 'no process outlives a killed REPL' $? 0
assert_no_output 'no temporary file is left' ls -A temporary
done_testing
