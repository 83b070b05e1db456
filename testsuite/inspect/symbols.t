#!/bin/sh
# The symbol table, which is what gdb and perf show, has the source's names.
# shellcheck disable=SC2016
. "$SOURCE/testsuite/harness/tap.sh"

! is_emulated || skip_all 'nm would read the launcher'

mkdir Data
cat >Data/Counter.stg <<'END'
module Data.Counter (größe, `<+>`, `_X20`, ` `, `7`, `a.b`, `＋`, `+`);
größe xs = let { go ys = case ys of { [] -> 0; _ : r -> hidden (go r) } } in go xs;
hidden n = n - -1;
`<+>` a = a; `_X20` a = 1; ` ` a = 2; `7` a = 3; `a.b` a = 4; `＋` a = 5; `+` a = 6;
END
cat >main.stg <<'END'
import Data.Counter;
main () = print [größe "abc", `<+>` 0, `_X20` 0, ` ` 0, `7` 0, `a.b` 0, `＋` 0, Data.Counter.`+` 0];
END
assert_success 'the program builds' "$REPRISE" build -O0 main.stg -o main
assert_stdout 'distinct names get distinct symbols' '[3,0,1,2,3,4,5,6]' ./main
nm main | sed -n 's/^[0-9a-f]* [tT] //p' >functions
assert_symbol_exists() {
  assert_success "$1" grep -x "$2" functions
}
assert_symbol_exists 'a function of the main module has its source name' 'Main\.main'
assert_symbol_exists 'an exported function has its source name' 'Data\.Counter\.größe'
assert_symbol_exists 'a private function has its source name' 'Data\.Counter\.hidden'
assert_symbol_exists 'a local function and its return points have its source name' 'Data\.Counter\.größe\.go\.[0-9]*'
assert_symbol_exists 'an operator has a full-width form of its source name' 'Data\.Counter\.＜＋＞'
assert_symbol_exists 'a library function has its source name' 'Prelude\.print'
assert_no_match 'no function has an internal name' '[$][$]' functions
done_testing
