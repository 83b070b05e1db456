# shellcheck shell=sh
# A checked program stops at a primop whose arguments are wrong, and reports the position and the cause.
. "$SOURCE/testsuite/harness/tap.sh"

cat >cases <<'TABLE'
size -1 is negative | newArray# -1# Unit
size -1 is negative | newSmallArray# -1# Unit
size -1 is negative | newByteArray# -1#
size -1 is negative | newPinnedByteArray# -1#
size -1 is negative | resizeMutableByteArray# bytes -1#
size -1 is negative | shrinkMutableByteArray# bytes -1#
not a power of two | newAlignedPinnedByteArray# 8# 24#
not a power of two | newAlignedPinnedByteArray# 8# 0#
index 4 is out of bounds for an array of length 4 | readArray# array 4#
index -1 is out of bounds for an array of length 4 | writeArray# array -1# Unit
index 4 is out of bounds for an array of length 4 | casArray# array 4# Unit Unit
index 4 is out of bounds for an array of length 4 | indexSmallArray# small 4#
index 1 is out of bounds for an array of 1 8-byte elements | readIntArray# bytes 1#
index 2305843009213693952 is out of bounds for an array of 1 8-byte elements | writeDoubleArray# bytes 0x2000000000000000# 1.0##
index 1 is out of bounds for an array of 1 8-byte elements | fetchAddIntArray# bytes 1# 1#
the range of length 8 at index 5 is out of bounds for a byte array of length 12 | readWord8ArrayAsInt# bytes 5#
the range of length 3 at index 2 is out of bounds for an array of length 4 | cloneArray# array 2# 3#
the range of length -1 at index 1 is out of bounds for an array of length 4 | freezeSmallArray# small 1# -1#
the range of length 4 at index 1 is out of bounds for an array of length 4 | copyMutableArray# array 0# array 1# 4#
the range of length 9223372036854775807 at index 9223372036854775807 is out of bounds for a byte array of length 12 | setByteArray# bytes 0x7fffffffffffffff# 0x7fffffffffffffff# 0#
the range of length 12 at index 1 is out of bounds for a byte array of length 12 | compareByteArrays# bytes 0# bytes 1# 12#
the range of length 3 at index 10 is out of bounds for a byte array of length 12 | copyAddrToByteArray# "abc"# bytes 10# 3#
the address is null | copyByteArrayToAddr# bytes 0# (nullAddr# ()) 1#
the ranges of length 2 at indices 0 and 1 overlap | copyArray# array 0# array 1# 2#
the ranges of length 4 at indices 3 and 0 overlap | copyByteArray# bytes 3# bytes 0# 4#
cannot shrink a byte array of length 12 to length 13 | shrinkMutableByteArray# bytes 13#
cannot shrink an array of length 4 to length 5 | shrinkSmallMutableArray# small 5#
not pinned | writeWord8OffAddr# (byteArrayContents# bytes) 0# 0#
element 0 is Unit, not an array | readArrayArrayArray# array 0#
element 0 is an array, not a byte array | readByteArrayArray# (newArrayArray# 1#) 0#
small array | readArray# small 0#
byte array | readIntArray# array 0#
stable name | stableNameToInt# bytes
has been freed | deRefStablePtr# (freed ())
has been freed | freeStablePtr# (freed ())
never made | deRefStablePtr# (nullAddr# ())
never made | deRefStablePtr# "text"#
not a big integer | bigAdd# one bytes
not a big integer | bigNegate# (newByteArray# 0#)
division by zero | bigQuot# one (intToBig# 0#)
division by zero | bigPowerMod# one one (intToBig# 0#)
the integer is negative | bigPowerMod# one (intToBig# -1#) one
the integer is negative | bigSqrt# (intToBig# -1#)
count -1 is negative | bigShiftLeft# one -1#
not from 2 to 36 | bigToText# one 1#
not a numeral | textToBig# (newByteArray# 0#) 10#
not finite | doubleToBig# (1.0## /## 0.0##)
TABLE

# Case N is on line N + 1. Its result is printed, so that nothing drops the primop.
{
  echo 'faults !array !small !bytes !one = ['
  sed 's/.*| //
    /^\(write\|copy\|set\|shrink\|free[S]\|cas\)/ { s/.*/  \\() -> do { &; Unit },/; b; }
    /^\(read[IW]\|fetch\|compare\|stableName\)/ s/.*/I# (&)/
    s/.*/  \\() -> do { !x <- &; x },/' cases
  cat <<'STG'
  \() -> Unit];

-- Its entry is used again at once.
freed () -> addr = do { old <- makeStablePtr# 1; freeStablePtr# old; makeStablePtr# 2; old };

main () = do {
  let all = faults (newArray# 4# Unit) (newSmallArray# 4# Unit) (newByteArray# 12#) (intToBig# 1#);
  result <- (all !! readInt (head (getArgs ()))) ();
  print result
};
STG
} >faulty.stg

check_failed_at() {
  cat "$stderr"
  [ "$status" = 1 ] && grep -q "faulty\.stg:$1:[0-9].*$2" "$stderr"
}

assert_success 'the program builds' "$REPRISE" build faulty.stg -o faulty
index=0
while IFS='|' read -r message call; do
  run_command ./faulty "$index" </dev/null
  assert_success "$(echo "${call# }" | tr -d "#") fails its guard" check_failed_at $((index + 2)) "${message% }"
  index=$((index + 1))
done <cases
done_testing
