# shellcheck shell=sh
# A frame that is larger than a chunk, and than a small object, is captured and resumed at every
# distance from the end of a chunk, and then makes further calls.
. "$SOURCE/testsuite/harness/tap.sh"

slots=450
{
  echo 'import Check;'
  echo 'wide !cell = do {'
  seq -f '  x%g <- readMutVar# cell;' $slots
  echo '  !n <- shift# (\k () -> k);'
  printf '  under 50# (\\() -> sum [n%s])\n' "$(seq -s '' -f ', x%g' $slots)"
  echo '};'
  cat <<'STG'
main () = do {
  cell <- newMutVar# 1;
  forEach (range 0 (I# (size ()))) (\depth -> do {
    k <- reset# (\() -> under (unbox depth) (\() -> wide cell));
    performMinorGC# ();
    forEach [applyContinuation#, applyContinuationOneShot#] (\resume ->
      expectResult "the sum" (2 * depth + 507) (\() -> under (unbox depth) (\() -> resume k 7)))
  });
  putStrLn "done"
};
STG
} >wide.stg

assert_success 'the program builds' "$REPRISE" build wide.stg -i "$SOURCE/testsuite/programs" --runtime=debug -o wide
assert_stdout 'a large frame is resumed in chunks of the default size' 'done' ./wide 300
assert_stdout 'a large frame is resumed in chunks of 1k' 'done' ./wide 300 +RTS -DS -ki1k -kc1k
assert_stdout 'a large frame is resumed in the smallest chunks' 'done' ./wide 20 +RTS -DS -ki1 -kc1
assert_stdout 'a large frame is resumed with a collection at every allocation' \
  'done' ./wide 1 +RTS -DS -kc1k --collect-always
done_testing
