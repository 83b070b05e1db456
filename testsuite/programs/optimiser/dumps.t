#!/bin/sh
# Each pass removes a pattern from the code, and the pattern remains when that pass is disabled.
# shellcheck source=../../harness/tap.sh
. "$SOURCE/testsuite/harness/tap.sh"

# count_matching_lines PATTERN OPTIONS...: prints the number of lines of the optimised M.stg that match PATTERN.
count_matching_lines() {
  pattern=$1
  shift
  "$REPRISE" dump M.stg --stage=static "$@" >optimised && grep -c -e "$pattern" optimised
}

# assert_pass_removes PASS PATTERN: reads the module from stdin.
assert_pass_removes() {
  cat >M.stg
  assert_equal "$1 leaves no '$2'" "$(count_matching_lines "$2")" 0
  assert_success "--no-opt=$1 leaves '$2'" test "$(count_matching_lines "$2" "--no-opt=$1")" -gt 0
}

assert_pass_removes simplify 'case' <<'STG'
module M (f);
f x y = case Pair x y of { Pair first _ -> first };
STG

cat >M.stg <<'STG'
module M (append);
append xs ys = case xs of { Nil -> ys; Cons x rest -> Cons x (append rest ys) };
STG
assert_success 'run-ahead gives a producer a loop' test "$(count_matching_lines 'fillHole#')" -gt 0
assert_equal '--no-opt=run-ahead gives it none' "$(count_matching_lines 'fillHole#' --no-opt=run-ahead)" 0

assert_pass_removes saturate 'add' <<'STG'
module M (f);
add a::word b::word = a +# b;
twice g x::word -> word = g (g x);
f x::word = twice (add 3#) x;
STG

assert_pass_removes inline 'twice' <<'STG'
module M (f);
twice x::word = x +# x;
f x::word = twice x *# twice (x -# 1#);
STG

assert_pass_removes contify '<- even' <<'STG'
module M (f);
even n::word = if n ==# 0# then 1# else if n ==# 7# then even 6# else odd (n -# 1#);
odd n::word = if n ==# 0# then 0# else if n ==# 9# then odd 8# else even (n -# 1#);
f n::word = 1# +# even n;
STG

assert_pass_removes speculate 'thunk' <<'STG'
module M (f);
f n::word = Just (I# (quotInt# (n +# 1#) 2#));
STG

assert_pass_removes branch 'True' <<'STG'
module M (f);
f a::word b::word g = if (if a ==# 0# then False else if a <# b then True else False) then g 1 else g 2;
STG

assert_pass_removes lift 'let rec' <<'STG'
module M (f);
f k::word = let count n::word = if n ># k then n else count (n +# 3#) in count 0# +# count 1#;
STG

assert_pass_removes tail-resume 'control0#' <<'STG'
module M (f);
f !t = control0# t (\_ () -> 0);
STG

assert_pass_removes resume '<- k_' <<'STG'
module M (f);
f !t = control0# t (\k () -> do { k (\() -> 1) (); 2 });
STG

cat >M.stg <<'STG'
module M (f);
f !t !cell n::word = control0# t (\k () -> do {
  m <- if n ==# 0# then 1# else n;
  writeIntArray# cell 0# m;
  prompt# t (\() -> applyContinuation# k Unit)
});
STG
assert_equal 'a handler whose branches meet again runs in place' "$(count_matching_lines promptIsOpen)" 1

assert_pass_removes instantiate 'foldl _' <<'STG'
module M (f);
f y xs = foldl (\a b -> Pair y (Pair a b)) y xs;
STG

assert_pass_removes fuse 'Cons' <<'STG'
module M (f);
f n = sum (range 1 n);
STG

assert_pass_removes specialise 'Prelude.`' <<'STG'
module M (f);
f a::word b::word = (I# a + I# b) * 2.5;
STG

assert_pass_removes sink 'thunk' <<'STG'
module M (f);
f !t a::word b::word = let q = I# (quotInt# a b) in control0# t (\_ () -> case q of { I# n -> n });
STG

cat >Dictionary.stg <<'STG'
module Dictionary;
data Class = Class ptr;
same class = case class of { Class f -> f };
member class x ys = case ys of { [] -> False; y : rest -> if same class x y then True else member class x rest };
sameWord a b = case a of { I# x -> case b of { I# y -> tagToEnum# False (x ==# y) } };
machineWords = Class sameWord;
boxes class = Class (\a b -> case a of { Just x -> case b of { Just y -> same class x y } });
STG

assert_pass_removes static-args 'Dictionary[.]' <<'STG'
module M (f);
import Dictionary;
f x ys = member machineWords x ys;
STG

assert_pass_removes records 'Dictionary[.]' <<'STG'
module M (f);
import Dictionary;
boxedWords = boxes machineWords;
f x ys = member boxedWords x ys;
STG

assert_pass_removes unbox 'I#' <<'STG'
module M (f);
loop !box = case box of { I# n -> if n ># 9# then n else loop (I# (n +# 3#)) };
f n::word = loop (I# n);
STG

assert_pass_removes evaluated '<- below' <<'STG'
module M (below);
below n::word xs = case xs of { [] -> True; x : rest -> case x of {
  I# m -> if m <# n then do { !others <- below n rest; others } else False } };
STG

cat >M.stg <<'STG'
module M (go);
data N = N word;
go acc n::word = if n ==# 0# then acc else go (case acc of { N a -> N (a +# n) }) (n -# 1#);
STG
assert_equal 'an accumulator that may start as anything is unboxed' \
  "$(count_matching_lines 'go[_0-9]* acc_[0-9]*::word')" 1

assert_pass_removes results 'I#' <<'STG'
module M (f);
depth xs = case xs of { [] -> 0; _ : rest -> case depth rest of { I# n -> I# (n +# 1#) } };
f xs = case depth xs of { I# n -> n };
STG

assert_pass_removes evaluated 'eval' <<'STG'
module M (f);
pick n::word a = if n ==# 0# then 0# else if n ==# 1# then case a of { I# x -> x } else pick (n -# 2#) a;
f n::word !a = pick n a;
STG

cat >M.stg <<'STG'
module M (f);
f n = if n < 2 then n else f (n - 1) + f (n - 2);
STG
assert_success 'type speculation creates a worker on unboxed words' \
  test "$(count_matching_lines '^f n_[0-9]*::word')" = 1
assert_equal '--no-opt=guess creates no worker on unboxed words' \
  "$(count_matching_lines '^f n_[0-9]*::word' --no-opt=guess)" 0
assert_success 'unrolling duplicates the recursive calls' \
  test "$(count_matching_lines '::word <- f')" -gt "$(count_matching_lines '::word <- f' --no-opt=unroll)"

cat >M.stg <<'STG'
module M (f);
f n::word = if n ==# 0# then [] else do { !rest <- f (n -# 1#); I# n : rest };
STG
count_tag_tests() {
  "$REPRISE" dump M.stg --stage=machine "$@" >machine && grep -c '= and %[0-9]*, 7$' machine
}
assert_equal 'a result that is known to be evaluated is not tested' "$(count_tag_tests)" 0
assert_equal '--no-opt=evaluated tests the tag of the result' "$(count_tag_tests --no-opt=evaluated)" 1

cat >M.stg <<'STG'
module M (f);
f n::word d::word = Just (I# (quotInt# n d));
STG
assert_equal 'a division that may fail stays lazy' "$(count_matching_lines thunk)" 1

cat >M.stg <<'STG'
module M (f);
count n::word = if n ># 9# then n else count (n +# 3#);
f n::word = count n +# count (n +# 1#);
STG
assert_equal 'a function with two return points is not contified' "$(count_matching_lines '<- count')" 2

done_testing
