# shellcheck shell=sh
# Usage: document.sh FILE.md
# Runs each stg block that an output block follows, and compares its stdout and stderr with that block.
. "$SOURCE/testsuite/harness/tap.sh"

awk '
  /^```/ && fenced { fenced = 0; target = ""; next }
  /^```/ {
    fenced = 1
    if ($0 == "```stg") target = (example = "line-" NR) "/example.stg"
    if ($0 == "```output" && example) target = example "/output"
    if (target) { system("mkdir -p " example); printf "" > target }
    if ($0 != "```stg") example = ""
    next
  }
  target { print > target }
  !fenced && NF { example = "" }
' "$1"

for output in line-*/output; do
  require_success test -f "$output"
  # shellcheck disable=SC2016 # for the inner shell
  run_command sh -c 'cd "$1" && "$REPRISE" run example.stg 2>&1; [ $? -lt 124 ]' sh "${output%/*}" </dev/null
  assert_last_run "the example at ${output%/*} has the documented output" 0 "$output" /dev/null
done
done_testing
