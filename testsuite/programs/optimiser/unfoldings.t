#!/bin/sh
# Code that is inlined from another module is never stale, and keeps its position.
. "$SOURCE/testsuite/command/common.sh"

# write_library DIRECTORY INCREMENT GREETING
write_library() {
  write_file "$1/Step.stg" 'module Step (step, first, greeting, shared);' \
    "helper x::word = x +# $2#;" \
    'step x::word = helper x *# helper (x +# 1#);' \
    'first pair = case pair of { Pair x _ -> x };' \
    "greeting = \"$3\";" \
    'once_ = do { putStr "once "; 1 };' \
    'shared () = once_;'
}

# assert_build_steps NAME OUTPUT STEPS OPTION...
assert_build_steps() {
  description=$1 output=$2 expected_steps=$3
  shift 3
  run_command "$REPRISE" run -v "$@" main.stg
  assert_equal "$description" "$status $(cat "$stdout"): $(list_build_steps)" "0 $output: $expected_steps"
}

write_file main.stg 'import Step;' \
  'main () = do { shared (); shared (); putStr greeting; print (I# (step 1#)) };'
write_library . 1 a
assert_build_steps 'the first build compiles and links every module' 'once a6' 'Step main link'
require_success "$REPRISE" dump --stage=static main.stg >dumped
assert_no_match 'an imported function is inlined' Step.step dumped
assert_equal 'an imported function is not inlined with --no-opt=import' \
  "$("$REPRISE" dump --stage=static --no-opt=import main.stg | grep -c Step.step)" 1
write_library . 2 a
assert_build_steps 'a change to inlined code recompiles the importer' 'once a12' 'Step main link'
write_library . 2 b
assert_build_steps 'a change to code that was not inlined does not recompile the importer' 'once b12' 'Step link'

write_file wrong.stg 'import Step;' 'main () = do { cell <- newMutVar# 1; x <- readMutVar# cell; print (first x) };'
assert_failure 'a failed check in inlined code reports its original position' 'Step.stg:4:14' "$REPRISE" run wrong.stg

rm Step.stg
write_library src 3 c
require_success "$REPRISE" package src -o steps
assert_build_steps 'code is inlined from a package' 'once c20' 'main link' --package=steps
write_library src 4 c
require_success "$REPRISE" package src -o steps
assert_build_steps 'rebuilding a package recompiles the importer' 'once c30' 'main link' --package=steps
printf x >>steps/Step.stu
assert_failure 'a corrupt unfoldings file is reported' 'Step.stu is damaged' "$REPRISE" run --package=steps main.stg
rm steps/Step.stu
assert_build_steps 'a package without unfoldings is usable' 'once c30' 'main link' --package=steps

write_file Ping.stg 'module Ping;' 'import Pong;' 'data Ball = Ball word;' \
  'ping ball = case ball of { Ball n -> if n ==# 0# then 0 else pong (Ball (n -# 1#)) };'
write_file Pong.stg 'module Pong;' 'import Ping;' \
  'pong ball = case ball of { Ball n -> if n ==# 0# then 1 else ping (Ball (n -# 1#)) };'
write_file game.stg 'import Ping;' 'main () = print (ping (Ball 7#));'
assert_stdout 'two modules may inline each other' 1 "$REPRISE" run --debug game.stg

write_file Shape.stg 'module Shape;' 'data Shape = Shape ptr ptr;' \
  'area shape = case shape of { Shape method _ -> method };' \
  'squareArea side = side;' 'square = Shape squareArea squareArea;'
write_file User.stg 'module User;' 'import Shape;' 'known x = area square x;' 'unknown shape x = area shape x;'
require_success "$REPRISE" dump --stage=static User.stg >dumped
assert_equal 'a method of a known dictionary is selected at compile time' \
  "$(grep -c -e Shape.area -e 'Shape.square$' dumped)" 0
assert_equal 'only an unknown dictionary is matched at run time' "$(grep -c case dumped)" 1

# A package at -O0 defines `increment` as a thunk, so an optimised importer must not call it as a function.
write_file partial/Partial.stg 'module Partial (increment, makeClosure);' 'add x y = x + y;' 'increment = add 1;' \
  'makeClosure = let closure x = x * 2 in closure;'
write_file importer.stg 'import Partial;' 'main () = print [increment 41, makeClosure 4, sum (map increment [1, 2])];'
require_success "$REPRISE" package -O0 partial -o unoptimised
assert_stdout 'an exported thunk remains a thunk for an optimised importer' '[42,8,5]' \
  "$REPRISE" run --debug --package=unoptimised importer.stg
done_testing
