#!/bin/sh
# Ill-typed uses of control operators do not compile.
. "$SOURCE/testsuite/haskell/haskell.sh"

# assert_rejected NAME MESSAGE DECLARATION...
assert_rejected() {
  name=$1 message=$2
  shift 2
  printf '%s\n' 'import Control.Prompt' 'import Control.Shift' 'import Data.Coerce' "$@" >Rejected.hs
  run_command "$REPRISE" build Rejected.hs -o rejected
  assert_equal "$name: the build fails" "$status" 1
  assert_success "$name: the error gives the reason" grep -q "$message" "$stderr"
}

assert_rejected 'an answer type that nothing determines' 'Typeable\|Ambiguous' \
  'main = reset (shift (\_ -> return 404) >> return 1.5) >>= \x -> print (x :: Double)'
assert_rejected 'coercing a continuation' 'coerce' \
  'cast :: Continuation Int r -> Continuation Bool r' 'cast = coerce' 'main = return ()'
assert_rejected 'coercing a prompt tag' 'coerce' \
  'cast :: PromptTag Int -> PromptTag Bool' 'cast = coerce' 'main = return ()'
done_testing
