#!/bin/sh
# A rebuild compiles only what has changed.
. "$SOURCE/testsuite/haskell/haskell.sh"

export REPRISE_CACHE="$PWD/cache" REPRISE_GHC_FLAGS=-dshow-passes
printf '%s\n' '{-# LANGUAGE CPP #-}' 'module A where' '#include "value.h"' 'a = VALUE :: Int' >A.hs
echo '#define VALUE 1' >value.h
printf '%s\n' '{-# LANGUAGE CApiFFI #-}' 'module B where' 'foreign import capi "stdlib.h labs" b :: Int -> Int' >B.hs
echo 'import A; import B; main = print (b a)' >Main.hs

# Prints the output, the modules that GHC compiled, and those that became object files.
rebuild_program() {
  run_command "$REPRISE" run -v Main.hs
  {
    cat "$stdout"
    sed -n 's/^\*\*\* Desugar \[\(.*\)\]:$/\1/p' "$stderr" | sort
    sed -n 's/.*[0-9]-\([^ ]*\.stg\)\.[cs] -o .*/\1/p' "$stderr" | sort
  } | xargs
}
list_cache() {
  find cache -type f | sort
}

assert_equal 'the first build compiles every module' "$(rebuild_program)" '1 A B Main Main.stg Program.stg'
entries=$(list_cache)
assert_equal 'an unchanged rebuild compiles nothing' "$(rebuild_program)" 1
assert_equal 'an unchanged rebuild adds no cache entry' "$(list_cache)" "$entries"
echo 'import A; import B; main = print (b a + 1)' >Main.hs
assert_equal 'an edit of one module recompiles only that module' \
  "$(rebuild_program | sed 's/ Program.stg//')" '2 Main Main.stg'
echo '#define VALUE 2' >value.h
assert_equal 'an edit of a header recompiles its dependants' "$(rebuild_program | cut -d ' ' -f 1-3)" '3 A Main'
done_testing
