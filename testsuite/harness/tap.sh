# shellcheck shell=sh
# TAP assertions for shell tests. Sourcing this file changes to an empty directory, which is removed on exit.
#
#   run_command COMMAND...                  sets $status, and writes the files "$stdout" and "$stderr"
#   require_success COMMAND...              runs a setup step, and aborts the test if it fails
#   assert_success NAME COMMAND...          COMMAND exits with 0
#   assert_no_output NAME COMMAND...        COMMAND exits with 0, and writes neither stdout nor stderr
#   assert_stdout NAME TEXT COMMAND...      COMMAND exits with 0, and its stdout is TEXT
#   assert_failure NAME TEXT COMMAND...     COMMAND exits with 1 or 2, and its stderr contains TEXT
#   assert_last_run NAME STATUS STDOUT-FILE STDERR-FILE   the last run_command had exactly these results
#   assert_equal NAME ACTUAL EXPECTED       the strings are equal
#   assert_not_empty NAME VALUE             VALUE has at least one character
#   assert_no_match NAME REGEX FILE         FILE is not empty, and no line matches the extended REGEX
#   skip NAME REASON, skip_all REASON, done_testing
#   get_config_value NAME                   prints a variable that configure set, such as CC or WITH_GHC
#   is_sanitized, is_emulated               succeed if programs have a sanitizer, or run under an emulator
#   list_backends                           prints the supported values of --backend, the default first
#
# An empty TEXT or EXPECTED fails the assertion, because a command that crashes also prints nothing.
# run_command, assert_stdout and assert_failure apply a timeout, so their COMMAND cannot be a shell function.
set -u

tap_count=0
tap_directory=$(mktemp -d) || exit 1
trap 'cd /; chmod -R u+w "$tap_directory"; rm -rf "$tap_directory"' EXIT
trap 'exit 1' HUP INT TERM
stdout=$tap_directory/stdout
stderr=$tap_directory/stderr
mkdir "$tap_directory/work"
cd "$tap_directory/work" || exit 1

get_config_value() {
  sed -n "s/^$1 := //p" "$BUILD/Makefile"
}

is_sanitized() {
  [ -n "$(get_config_value SANITIZE)" ]
}

is_emulated() {
  get_config_value CC | grep -q /cross-cc
}

list_backends() {
  [ "$(get_config_value BACKEND)" = C ] || echo x86-64
  echo c
}

run_command() {
  timeout "${TEST_TIMEOUT:-120}" "$@" >"$stdout" 2>"$stderr"
  status=$?
}

require_success() {
  "$@" && return
  printf '# setup failed with exit status %d: %s\n' $? "$*" >&2
  exit 1
}

# The output of COMMAND is shown only if it fails.
assert_success() {
  tap_name=$1
  shift
  tap_count=$((tap_count + 1))
  if "$@" >"$tap_directory/log" 2>&1; then
    printf 'ok %d - %s\n' "$tap_count" "$tap_name"
  else
    printf 'not ok %d - %s\n' "$tap_count" "$tap_name"
    { printf 'failed: %s\n' "$tap_name" && head -n 40 "$tap_directory/log"; } | sed 's/^/# /' >&2
    return 1
  fi
}

tap_check_not_empty() {
  [ -n "$2" ] && return
  echo "$1 is empty"
  return 1
}

assert_not_empty() {
  assert_success "$1" tap_check_not_empty VALUE "$2"
}

tap_check_equal() {
  printf 'expected: %s\n     got: %s\n' "$2" "$1"
  tap_check_not_empty EXPECTED "$2" && [ "$1" = "$2" ]
}

assert_equal() {
  assert_success "$1" tap_check_equal "$2" "$3"
}

tap_check_no_output() {
  "$@" >"$tap_directory/output" 2>&1
  tap_check_equal "exit $?, output: $(cat "$tap_directory/output")" 'exit 0, output: '
}

assert_no_output() {
  tap_name=$1
  shift
  assert_success "$tap_name" tap_check_no_output "$@"
}

# grep exits with 1 if no line matches, and with 2 on an error.
tap_check_no_match() {
  [ -s "$2" ] || { echo "$2 is missing or empty" && return 1; }
  grep -aE -e "$1" "$2"
  [ $? = 1 ]
}

assert_no_match() {
  assert_success "$1" tap_check_no_match "$2" "$3"
}

tap_check_stdout() {
  cat "$stderr"
  tap_check_not_empty TEXT "$1" && tap_check_equal "$(cat "$stdout") (exit $status)" "$1 (exit 0)"
}

assert_stdout() {
  tap_name=$1 tap_text=$2
  shift 2
  run_command "$@"
  assert_success "$tap_name" tap_check_stdout "$tap_text"
}

tap_check_failure() {
  printf 'expected a failure with: %s\ngot exit %d with:\n' "$1" "$status"
  cat "$stderr"
  tap_check_not_empty TEXT "$1" && [ "$status" -ge 1 ] && [ "$status" -le 2 ] && grep -qF -- "$1" "$stderr"
}

assert_failure() {
  tap_name=$1 tap_text=$2
  shift 2
  run_command "$@"
  assert_success "$tap_name" tap_check_failure "$tap_text"
}

tap_check_last_run() {
  tap_result=0
  [ "$status" = "$1" ] || tap_check_equal "exit $status" "exit $1" || tap_result=1
  diff -au --label 'expected stderr' --label stderr "$3" "$stderr" || tap_result=1
  diff -au --label 'expected stdout' --label stdout "$2" "$stdout" || tap_result=1
  return $tap_result
}

assert_last_run() {
  assert_success "$1" tap_check_last_run "$2" "$3" "$4"
}

skip() {
  assert_success "$1 # SKIP $2" true
}

skip_all() {
  printf '1..0 # SKIP %s\n' "$1"
  exit 0
}

# prove would report the plan 1..0 as a skipped test.
done_testing() {
  [ "$tap_count" -gt 0 ] || assert_success 'the test makes at least one assertion' false
  echo "1..$tap_count"
}
