#!/bin/sh
# The front end accepts programs up to the limits in docs/stg.md, and rejects larger ones.
. "$SOURCE/testsuite/harness/tap.sh"

# repeat_text COUNT TEXT: the text that many times, with each % as its number.
repeat_text() {
  seq "$1" | sed "s/.*/$(printf '%s' "$2" | tr % '\&')/"
}

# write_SHAPE SIZE prints the declarations of a module of that size.
write_parameters() { echo "f $(repeat_text "$1" x%) = x1;"; }
write_arguments() { echo "f g = g $(repeat_text "$1" g);"; }
write_results() { echo "f x = (# $(repeat_text $(($1 - 1)) x,) x #);"; }
write_fields() { echo "data T = T $(repeat_text "$1" ptr); f x = T $(repeat_text "$1" x);"; }
write_constructors() {
  echo "data T = $(repeat_text $(($1 - 1)) 'C% |') C;"
  echo "f x = case x of { $(repeat_text $(($1 - 1)) 'C% -> %#;') };"
}
write_elements() { echo "f x = [$(repeat_text $(($1 - 1)) x,) x];"; }
write_cases() { echo "f x = $(repeat_text $(($1 - 1)) 'case x of { Just x ->') x $(repeat_text $(($1 - 1)) '}');"; }
write_parentheses() { echo "f x = $(repeat_text $(($1 - 1)) 'Just (') x $(repeat_text $(($1 - 1)) ')');"; }
write_operators() { echo "f x::word = x $(repeat_text $(($1 - 1)) '+# x');"; }
write_statements() { echo "f x = do { $(repeat_text $(($1 - 1)) 'x;') };"; }
write_definitions() { repeat_text "$1" 'f% x = Just (f1 x);'; }
write_errors() { repeat_text "$1" 'f% = unknown%;'; }

check_module() {
  { echo 'module Big;' && "write_$1" "$2"; } >Big.stg
  "$REPRISE" check Big.stg
}

assert_limit() {
  assert_success "a module with $2 $1 is accepted" check_module "$1" "$2"
  check_module "$1" $(($2 + 1)) 2>messages
  assert_success "a module with more than $2 $1 is rejected" grep "^Big.stg:.*: the limit is $2\$" messages
}

assert_limit parameters 1000
assert_limit arguments 1000
assert_limit results 1000
assert_limit fields 10000
assert_limit constructors 65535
assert_limit elements 1000000
assert_limit cases 100000
assert_limit parentheses 100000
assert_limit operators 100000
assert_limit statements 100000
assert_success 'a module with 100000 definitions is accepted' check_module definitions 100000

check_module errors 150 2>messages
assert_equal 'errors past the first hundred are counted' "$(tail -n 1 messages)" 'and 50 more'

done_testing
