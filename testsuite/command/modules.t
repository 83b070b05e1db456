#!/bin/sh
# Module lookup in directories and in packages.
. "$SOURCE/testsuite/command/common.sh"

write_greeter app beside
write_greeter first first
write_greeter second second
assert_stdout 'the directory of the main file is searched first' beside "$REPRISE" run -i first app/main.stg
rm app/Greeting.stg
assert_stdout '-i directories are searched in order' first "$REPRISE" run -i first -isecond app/main.stg
assert_failure 'a missing module is reported at its import' 'app/main.stg:1:' "$REPRISE" run app/main.stg

write_file src/Number/Even.stg 'module Number.Even;' 'import Number.Odd;' \
  'isEven n::word = case n of { 0# -> "even"; _ -> isOdd (n -# 1#) };'
write_file src/Number/Odd.stg 'module Number.Odd;' 'import Number.Even;' \
  'foreign down (int64) -> int64 = "down";' \
  'isOdd n::word = case n of { 0# -> "odd"; _ -> isEven (down n) };'
write_file src/Spare.stg 'module Spare;' 'spare = 1;'
write_file down.c 'long down(long n) { return n - 1; }'
write_file parity.stg 'import Number.Even;' 'main () = putStrLn (isEven 7#);'
assert_stdout 'modules may import each other' odd "$REPRISE" run -i src down.c parity.stg
assert_no_output 'check accepts a module without main, and finds its source root' "$REPRISE" check src/Number/Odd.stg

write_file back/main.stg 'import Helper;' 'text = "back";' 'main () = help ();'
write_file back/Helper.stg 'module Helper;' 'import Main;' 'help () = putStrLn text;'
assert_stdout 'a module may import the main module' back "$REPRISE" run back/main.stg

write_file errors/main.stg 'import A;' 'import B;' 'main () = print a;'
write_file errors/A.stg 'module A;' 'a = unknown;'
write_file errors/B.stg 'module B;' 'b = (;'
assert_failure 'an error in an imported module is reported' 'errors/A.stg:2:5' "$REPRISE" run errors/main.stg
assert_success 'errors in two imported modules are both reported' grep -q 'errors/B.stg:2:' "$stderr"

assert_no_output 'a package builds' "$REPRISE" package src down.c -o numbers
rm src/Spare.stg
run_command "$REPRISE" package -v src down.c -o numbers
assert_equal 'an unchanged package is rebuilt from the cache' "$status $(list_build_steps)" '0 '
assert_success 'rebuilding a package removes deleted modules' test ! -e numbers/Spare.sti
assert_failure 'an unchecked program rejects a package that has only checked code' 'has no unchecked code' \
  "$REPRISE" run --package=numbers --unchecked parity.stg
require_success "$REPRISE" package src down.c -o numbers --unchecked
mv src gone
echo damaged >numbers/Number/Odd.sti
assert_stdout 'a program reads no package source, and only the interfaces that it imports' \
  odd "$REPRISE" run --package=numbers parity.stg
assert_stdout 'the unchecked variant of a package needs no source either' \
  odd "$REPRISE" run --package=numbers --unchecked parity.stg
write_file odd.stg 'import Number.Odd;' 'main () = putStrLn (isOdd 0#);'
assert_failure 'a corrupt interface file is reported' 'Odd.sti is damaged' "$REPRISE" run --package=numbers odd.stg

write_file hiding/Number/Odd.stg 'module Number.Odd;' 'isOdd n::word = "mine";'
assert_stdout 'a source file may hide a packaged module' mine "$REPRISE" run --package=numbers -i hiding odd.stg
write_file both.stg 'import Number.Even;' 'import qualified Number.Odd;' 'main () = putStrLn (isEven 1#);'
assert_failure 'a source file may not hide a module that packaged code imports' 'hiding/Number/Odd.stg hides' \
  "$REPRISE" run --package=numbers -i hiding both.stg

sed -i 's/"runtime": "/&0/' numbers/checked.json
assert_failure 'a package for another runtime version is rejected' \
  'another version' "$REPRISE" run --package=numbers parity.stg
assert_failure 'a missing package is reported' 'none is not a directory' "$REPRISE" run --package=none parity.stg
done_testing
