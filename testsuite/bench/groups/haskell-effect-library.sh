# shellcheck shell=sh
# the effect programs through a Haskell library in its own Cabal package, and on the bare primops
# shellcheck source=../haskell.sh
. "$BENCH/haskell.sh"

copy_sources effects
build_with_reprise Effects.hs

copy_sources effect-library
export CABAL_DIR="$PWD/cabal"
# Cabal does not rebuild when only Reprise has changed. An empty configuration names no package repository.
rm -rf dist-newstyle
mkdir -p cabal && : >cabal/config
run_quietly "$REPRISE" cabal --store-dir="$CABAL_DIR/store" build --offline exe:programs
cp "$("$REPRISE" cabal --store-dir="$CABAL_DIR/store" list-bin -v0 exe:programs)" library
register_implementation library
compare_effect_library
