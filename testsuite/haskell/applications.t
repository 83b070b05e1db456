#!/bin/sh
# Third-party programs write the same output on Reprise as with GHC.
. "$SOURCE/testsuite/haskell/haskell.sh"
. "$SOURCE/testsuite/haskell/applications.sh"

# The two executables have one name, since programs print it.
# shellcheck disable=SC2086
build_both() {
  mkdir -p ghc reprise
  prepare_application "$1" && "$GHC" -v0 -w -O0 $flags -outputdir "ghc/$1.objects" "$main" -o "ghc/$1" &&
    "$REPRISE" build $flags "$main" -o "reprise/$1"
}

# compare_outputs PROGRAM ARGUMENTS...: compares stdout, stderr and the files in out/ between GHC and Reprise.
compare_outputs() {
  program=$1
  shift
  for side in ghc reprise; do
    rm -rf out "$side/out" && mkdir out
    "$side/$program" "$@" >out/stdout 2>out/stderr || return
    mv out "$side"
  done
  [ -n "$(cat ghc/out/*)" ] && diff -r ghc/out reprise/out
}

tree=$BUILD/obj/ghc/source

if prepare_application happy && [ ! -f "$main" ]; then
  skip 'happy builds' 'this version needs its library, and so Cabal: make check-packages'
elif assert_success 'happy builds' build_both happy; then
  for grammar in happy-source/examples/ErlParser.ly happy-source/examples/Calc.ly \
    happy-source/tests/AttrGrammar001.y happy-source/tests/issue93.y \
    "$tree/utils/genprimopcode/Parser.y.source"; do
    cp "$grammar" "grammar.$(echo "${grammar##*/}" | cut -d. -f2)"
    assert_success "happy on ${grammar##*/} matches GHC" \
      compare_outputs happy -agc grammar.*y -o out/Parser.hs --info=out/info
    rm grammar.*y
  done
  assert_success 'happy --glr matches GHC' \
    compare_outputs happy --glr happy-source/examples/glr/expr-eval/Expr.y -o out/Expr.hs
fi

if assert_success 'hscolour builds' build_both hscolour; then
  for format in -html -css -latex -tty; do
    assert_success "hscolour $format matches GHC" \
      compare_outputs hscolour "$format" -anchor "$tree/libraries/base/GHC/Base.hs" \
      "$tree/libraries/containers/containers/src/Data/Map/Internal.hs"
  done
  assert_success 'hscolour -lit matches GHC' compare_outputs hscolour -html -lit happy-source/*/Main.lhs
fi
done_testing
