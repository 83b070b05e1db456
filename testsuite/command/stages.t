#!/bin/sh
# The stages of `reprise dump`, and the accuracy of the pages that list them or quote their output.
. "$SOURCE/testsuite/harness/tap.sh"

# A dump validates the code after each instance, and this program exercises every optional pass.
program=$SOURCE/testsuite/bench/passes/main.stg
"$REPRISE" dump "$program" 2>&1 | sed -n 's/.*one of://p' | tr -d , | xargs -n 1 >stages
assert_success 'the stages include instance names' grep -x calls.inline stages

while read -r stage; do
  run_command "$REPRISE" dump "$program" --stage="$stage"
  assert_success "--stage=$stage prints valid code" test "$status" = 0 -a -s "$stdout" -a ! -s "$stderr"
  cp "$stdout" "$stage.dump"
done <stages
assert_success 'a later instance has a dump of its own' test "$(cksum <inline.dump)" != "$(cksum <calls.inline.dump)"

# The omitted stages are not instances, or are second names of one.
assert_equal 'docs/optimiser.md lists the instances in order' \
  "$(awk -F '|' '/^## / { inside = $0 == "## The pipeline" } inside && $3 ~ /`/ { print $3 }' \
    "$SOURCE/docs/optimiser.md" | tr -d '`,' | xargs)" \
  "$(grep -vxE 'parse|normalise|saturate|resume|branch|results|machine|assembly|c' stages | xargs)"

awk '/^```/ { fence_count++; next } fence_count % 2 { print >("block-" (fence_count + 1) / 2) }' \
  "$SOURCE/docs/internals/ir.md"
require_success cp block-1 Example.stg

# assert_quoted_dump FILE OPTION...: the dump has the lines of FILE, starting at the first match of its first line.
assert_quoted_dump() {
  quotation=$1
  shift
  run_command "$REPRISE" dump Example.stg "$@"
  assert_equal "docs/internals/ir.md quotes the output of $*" \
    "$(grep -xF -m 1 -A $(($(wc -l <"$quotation") - 1)) "$(head -n 1 "$quotation")" "$stdout")" "$(cat "$quotation")"
}

assert_quoted_dump block-2 --stage=normalise
assert_quoted_dump block-3 --stage=machine --unchecked
done_testing
