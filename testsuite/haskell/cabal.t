#!/bin/sh
# `reprise cabal` on a project that uses what packages rely on. Its dependency `splices` comes from a
# repository, and so is built in the store.
. "$SOURCE/testsuite/haskell/haskell.sh"

fixtures=$SOURCE/testsuite/haskell/cabal
export CABAL_DIR="$PWD/cabal" XDG_STATE_HOME="$PWD/state" TEST_TIMEOUT=600
mkdir cabal repository bin
printf 'repository local\n  url: file+noindex://%s\n' "$PWD/repository" >cabal/config
tar -C "$fixtures" --format=ustar --transform 's/^splices/splices-1.2.3/' -czf repository/splices-1.2.3.tar.gz splices
cp -R "$fixtures/project" 'my project'
cd 'my project' || exit 1

assert_success 'cabal update succeeds' "$REPRISE" cabal update
assert_success 'cabal build succeeds' "$REPRISE" cabal build all
run_command "$REPRISE" cabal run -v0 exe:app
assert_last_run 'cabal run has the expected output' 0 "$fixtures/expected" /dev/null
program=$("$REPRISE" cabal list-bin -v0 exe:app)
require_success nm "$program" >symbols
assert_success "the program has Reprise's runtime" grep -q rp_main symbols
assert_no_match "the program has no symbol of GHC's runtime" ' (stg_(ap|upd)|StgRun)|GHCzi.*_closure$' symbols
assert_success 'the dependency is in a store of its own' ls ../state/reprise/store/reprise-*/ghc-*/splices-1.2.3-*
assert_success 'cabal test succeeds' "$REPRISE" cabal test app:sums

run_command "$REPRISE" cabal build exe:app
assert_equal 'an unchanged project is not compiled again' "$status $(grep -c Compiling "$stdout")" '0 0'
sed -i 's/configured = #const CONFIGURED/& * 2/' configured/Configured.hsc
run_command "$REPRISE" cabal run exe:app
assert_success 'an edit reaches the program' grep -qF '(14,8,3)' "$stdout"
assert_equal 'an edit recompiles only the affected modules' \
  "$(sed -n 's/.*Compiling \([A-Za-z]*\) .*/\1/p' "$stdout" | xargs)" 'Configured Main'

echo 'broken = missing' >>app/Main.hs
assert_failure "GHC's errors pass through" 'Main.hs:' "$REPRISE" cabal build exe:app

mkdir ../small && cd ../small || exit 1
printf '%s\n' 'cabal-version: 2.4' 'name: small' 'version: 1' 'executable small' '  main-is: Main.hs' \
  '  build-depends: base, reprise' '  default-language: Haskell2010' \
  '  ghc-options: -threaded -with-rtsopts=-N' >small.cabal
printf '%s\n' 'import GHC.Conc' 'import System.Environment' \
  'main = getArgs >>= \arguments -> if null arguments then putStrLn "small" else' \
  '  getNumProcessors >>= print . (== numCapabilities)' >Main.hs
assert_success 'cabal install succeeds' "$REPRISE" cabal install --installdir=../bin
assert_success 'the installed program runs on Reprise' sh -c '../bin/small +RTS --info | grep -i reprise'
assert_stdout '-with-rtsopts=-N gives each processor a capability' True ../bin/small capabilities
assert_success 'cabal haddock succeeds' "$REPRISE" cabal haddock --haddock-executables
assert_stdout 'cabal repl runs main' small sh -c "echo main | '$REPRISE' cabal repl -v0"
sed -i 's/, reprise//' small.cabal
assert_success 'GHC builds the same project' cabal build
run_command "$REPRISE" cabal run -v0 small -- +RTS --info
assert_success "GHC's object files are not linked into Reprise's build" grep -i reprise "$stdout"
require_success "$REPRISE" cabal build -v0 --ghc-options=-optreprise=--debug
run_command readelf -S "$("$REPRISE" cabal list-bin -v0 --ghc-options=-optreprise=--debug small)"
assert_success '-optreprise gives an option to the link' grep debug_line "$stdout"
assert_failure 'profiling is rejected' 'does not support -prof' "$REPRISE" cabal build --enable-profiling
assert_success 'cabal clean succeeds' "$REPRISE" cabal clean
assert_success "cabal clean leaves only GHC's files" \
  sh -c '[ ! -e dist-newstyle/reprise ] && [ -e dist-newstyle/build ]'
done_testing
