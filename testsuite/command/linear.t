#!/bin/sh
# Programs on which a pass could take quadratic time or memory, at sizes where that exceeds the limits.
. "$SOURCE/testsuite/harness/tap.sh"
. "$SOURCE/testsuite/command/large.sh"

is_sanitized || is_emulated || TEST_TIMEOUT=15
export REPRISE_CACHE="$PWD/cache"

# Each member is reached only through the next.
write_recursive_group() {
  echo "f y = let { x0 = y : x$1; $(repeat_text "$1" 'x% = y : x^;') } in x0;"
}

# Each join point is jumped to across a call.
write_join_points() {
  echo "f g = join { j0 = g; $(repeat_text "$1" 'j% = do { g (); j^ };') } in j$1;"
}

write_tail_calls() {
  echo "g0 n = n; $(repeat_text "$1" 'g% n = g^ n;') f n = g$1 n;"
}

# Each function becomes a join point inside the one before.
write_nested_functions() {
  echo "f x = $(repeat_text "$1" 'let g% y =') x $(repeat_text "$1" 'in g% x' | tac);"
}

# Each member gets a worker beside it.
write_speculated_group() {
  echo "f y = let { g0 z = g$1 z; $(repeat_text "$1" 'g% !z = if sameType# z y0 then g^ y else z;') } in g0;"
  echo 'y0 = 0;'
}

# Fifty names for each import.
write_imports() {
  seq "$1" | while read -r number; do echo "module M$number;" >"M$number.stg"; done
  { echo 'module Names;' && repeat_text $(($1 * 50)) 'data T% = C%;'; } >Names.stg
  echo "import Names; $(repeat_text "$1" 'import M%;') f = [$(repeat_text $(($1 * 50)) C%,) f];"
}

dump_module() {
  run_with_limits "$REPRISE" dump Big.stg "$@" >/dev/null
}

# assert_compiles SHAPE SIZE OPTION...
assert_compiles() {
  shape=$1 size=$2
  shift 2
  { echo 'module Big (f);' && "write_$shape" "$size"; } >Big.stg
  assert_success "a module of shape $shape and size $size compiles within the limits" dump_module "$@"
}

"$REPRISE" dump --no-opt= 2>&1 | sed -n 's/.*one of://p' | tr -d , | xargs -n 1 >passes
for pass in simplify contify guess; do
  assert_success "--no-opt lists the pass $pass" grep -x "$pass" passes
done

# list_single_pass_options PASS: prints the options that disable the other optional passes, and stop after PASS.
list_single_pass_options() {
  sed "/^$1\$/!s/^/--no-opt=/; s/^$1\$/--stage=&/" passes
}

# shellcheck disable=SC2046
{
  assert_compiles recursive_group 150000 $(list_single_pass_options simplify)
  assert_compiles join_points 60000 -O0 --stage=c
  assert_compiles tail_calls 150000 $(list_single_pass_options contify)
  assert_compiles nested_functions 50000 $(list_single_pass_options contify)
  assert_compiles speculated_group 40000 $(list_single_pass_options guess)
  assert_compiles imports 5000 --stage=normalise
}
done_testing
