#!/bin/sh
# The harness reports a failure for each kind of wrong result.
. "$SOURCE/testsuite/harness/tap.sh"

# count_results SCRIPT ARGUMENT...: prints the numbers of passed and failed assertions.
count_results() {
  script=$SOURCE/testsuite/harness/$1
  shift
  WAYS=default sh "$script" "$@" >tap 2>/dev/null
  echo "$(grep -c '^ok' tap) $(grep -c '^not ok' tap)"
}

count_program_results() {
  count_results program.sh "$PWD/test.stg" "$PWD/test"
}

printf '%s\n' "-- args: 'a  b'" 'main () = do { a <- getArgs (); putStrLn (unwords a) };' >test.stg
assert_equal 'a program without an expected output fails' "$(count_program_results)" '1 1'
echo 'a b' >test.stdout
assert_equal 'a program with the wrong output fails' "$(count_program_results)" '1 1'
echo 'a  b' >test.stdout
assert_equal 'a program with the expected output passes' "$(count_program_results)" '2 0'
sed -i '1a -- exit: 3' test.stg
assert_equal 'a program with the wrong exit code fails' "$(count_program_results)" '1 1'

: >test.stderr
assert_equal 'an error test that compiles fails' "$(count_results error.sh "$PWD/test.stg")" '0 1'

fence='```'
for output in 1 2; do
  printf '%s\n' "${fence}stg" 'main () = print 1;' "$fence" "${fence}output" "$output" "$fence"
done >page.md
assert_equal 'a correct example in a document passes, and an incorrect one fails' \
  "$(count_results document.sh "$PWD/page.md")" '1 1'

# assert_script_fails NAME SCRIPT: a test that consists of SCRIPT has one assertion, which fails.
assert_script_fails() {
  sh -c ". \"\$SOURCE/testsuite/harness/tap.sh\"; $2; done_testing" >tap 2>/dev/null
  assert_equal "$1" "$(sed 's/ - .*//' tap | xargs)" 'not ok 1 1..1'
}

assert_script_fails 'a test without assertions fails' :
assert_script_fails 'assert_equal rejects an empty expected value' "assert_equal name '' ''"
assert_script_fails 'assert_stdout rejects an empty expected output' "assert_stdout name '' true"
assert_script_fails 'assert_failure rejects an empty message' "assert_failure name '' ls missing"
assert_script_fails 'assert_not_empty fails on an empty value' "assert_not_empty name ''"
assert_script_fails 'assert_no_output fails if the command fails silently' 'assert_no_output name false'
assert_script_fails 'assert_no_output fails if the command prints' 'assert_no_output name echo text'
assert_script_fails 'assert_no_match fails on a match' 'echo a >file; assert_no_match name a file'
assert_script_fails 'assert_no_match fails on an empty file' ': >file; assert_no_match name a file'
assert_script_fails 'assert_no_match fails on an invalid pattern' 'echo a >file; assert_no_match name [ file'
run_command sh -c ". \"\$SOURCE/testsuite/harness/tap.sh\"; require_success false; echo continued"
assert_equal 'require_success aborts the test' "$status $(cat "$stdout")" '1 '
done_testing
