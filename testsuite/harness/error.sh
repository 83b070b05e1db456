# shellcheck shell=sh
# Usage: error.sh FILE.stg
# Checks that the compiler rejects a file with the expected message.
. "$SOURCE/testsuite/harness/tap.sh"

run_command env -C "$(dirname "$1")" "$REPRISE" check "$(basename "$1")"
assert_last_run 'the compiler rejects the file with the expected message' 1 /dev/null "${1%.stg}.stderr"
done_testing
