# shellcheck shell=sh
# Only a program that uses big integers loads GMP.
. "$SOURCE/testsuite/harness/tap.sh"

! is_emulated || skip_all 'ldd would read the launcher'

echo 'import Data.Array; main () = print (arrayLength (newArray 3 0));' >plain.stg
echo 'import Data.Integer; main () = print (integerPow (integer 2) 64);' >big.stg

count_gmp_libraries() {
  "$REPRISE" build "$1.stg" -o "$1" && ldd "./$1" >libraries && grep -c libgmp libraries
}

assert_equal 'a program without big integers does not load GMP' "$(count_gmp_libraries plain)" 0
assert_equal 'a program with big integers loads GMP' "$(count_gmp_libraries big)" 1
done_testing
