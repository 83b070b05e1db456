#!/bin/sh
# Line endings and a byte order mark do not change the meaning of a source file.
# shellcheck source=../harness/tap.sh
. "$SOURCE/testsuite/harness/tap.sh"

for line_ending in '\n' '\r\n' '\r'; do
  for byte_order_mark in '' '\0357\0273\0277'; do
    printf '%b' "$byte_order_mark-- comment${line_ending}main () =$line_ending\\tprint 1;" >good.stg
    assert_stdout "a file with line ending ${line_ending#?} and the prefix '$byte_order_mark' runs" \
      1 "$REPRISE" run good.stg
  done
  printf '%b' "-- comment${line_ending}main () =$line_ending  nothing;$line_ending" >bad.stg
  assert_failure "an error has the right position with line ending ${line_ending#?}" 'bad.stg:3:3: error' \
    "$REPRISE" check bad.stg
  printf '%b' "a = \"open;${line_ending}b = \";$line_ending" >bad.stg
  assert_failure "a string literal ends at the line ending ${line_ending#?}" \
    'bad.stg:1:5: error: this string has no closing quote' \
    "$REPRISE" check bad.stg
done

done_testing
