# shellcheck shell=sh disable=SC2154,SC2086
# alex, happy and hscolour on Reprise and on GHC
# shellcheck source=../haskell.sh
. "$BENCH/haskell.sh"
SOURCE=$BENCH/../..
. "$SOURCE/testsuite/haskell/applications.sh"

# add_when_import FILE: happy gets `when` from mtl, which in GHC 9.6 no longer exports it.
add_when_import() {
  sed -i '/^> import Control.Monad.Writer/a > import Control.Monad (when)' "happy-source/$1"
  touch -r "$applications/happy/$1" "happy-source/$1"
}

for application in alex happy hscolour; do
  # A peer may see only this directory, so it gets a copy of the source in place of the link.
  rm -rf $application-source
  prepare_application $application
  rm $application-source
  cp -Rp "$applications/$application" $application-source
  [ $application != happy ] || add_when_import src/Grammar.lhs
  implementations=
  build_with_reprise "$main" $flags
  build_with_all_ghcs "$main" -w $flags
  for implementation in $implementations; do
    mv "$implementation" "$application-$implementation"
  done
done

# An implementation gets a program's name, then its arguments. testsuite/haskell compares the outputs.
for implementation in $implementations; do
  # shellcheck disable=SC2016
  printf '#!/bin/sh\nname=$1\nshift\nexec "./$name-%s" "$@" >output 2>&1\n' "$implementation" >"$implementation"
  chmod +x "$implementation"
done

tree=$BUILD/obj/ghc/source
cp "$tree/utils/genprimopcode/Parser.y.source" small.y
cp "$tree/libraries/../compiler/GHC/Parser.y.source" large.y
cp "$tree/utils/genprimopcode/Lexer.x.source" small.x
cp "$tree/compiler/GHC/Parser/Lexer.x.source" large.x
cat "$tree"/libraries/base/GHC/*.hs >large.hs

compare_with_fastest_ghc <<'TABLE'
alex     | -g small.x    | | -g large.x             |
happy    | -agc small.y  | | -agc --strict large.y  |
hscolour | -html small.y | | -html -anchor large.hs |
TABLE
report_application_targets alex happy hscolour
