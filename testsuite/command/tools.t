#!/bin/sh
# An assembler or C compiler that is missing, fails or is interrupted.
# shellcheck disable=SC2016
. "$SOURCE/testsuite/command/common.sh"

write_greeter . hello

assert_failure 'a missing C compiler is reported' "cannot find the C compiler 'no-such-cc'" \
  env REPRISE_CC=no-such-cc "$REPRISE" run main.stg
assert_no_output 'check needs no C compiler' env REPRISE_CC=no-such-cc "$REPRISE" check main.stg
assert_failure 'a missing temporary directory is reported' \
  'cannot create a temporary directory' env TMPDIR=none "$REPRISE" run main.stg

for backend in $(list_backends); do
  set -- "$REPRISE" build -j1 --backend="$backend" main.stg -o program
  mock_tool "$backend" 'echo mock failure >&2; exit 3'
  assert_failure "$backend: a failing tool fails the build" 'failed to compile the code for' "$@"
  assert_success "$backend: the failing tool's message is shown" grep -q 'mock failure' "$stderr"
  mock_tool "$backend" 'kill -KILL $$'
  assert_failure "$backend: a killed tool fails the build" 'signal 9' "$@"

  mock_tool "$backend" '[ -e repaired ] && exec $tool "$@"' 'echo half >"$output"; exit 1'
  assert_failure "$backend: a tool that leaves a partial object file fails the build" 'failed to' "$@"
  assert_success "$backend: no failed build writes the output file" test ! -e program
  touch repaired
  assert_stdout "$backend: the partial object file is not cached" hello "$REPRISE" run --backend="$backend" main.stg
  rm repaired

  mock_tool "$backend" 'echo $$ >started' 'exec sleep 60'
  for signal in TERM KILL; do
    rm -f started
    "$@" &
    require_success wait_until test -s started
    kill -s $signal $!
    wait $! 2>/dev/null
    kill "$(cat started)"
    assert_success "$backend: SIG$signal leaves no temporary file" wait_until is_empty_directory tmp
  done
  assert_success "$backend: an interrupted build writes no output file" test ! -e program
done
done_testing
