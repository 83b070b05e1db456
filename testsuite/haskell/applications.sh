# shellcheck shell=sh
# alex, happy and hscolour, from Debian's source packages, for the tests and the benchmarks.
# It needs $SOURCE and $BUILD.

applications=$BUILD/obj/ghc/applications

# prepare_application NAME: fetches it once, and sets $main and $flags, which suit both GHC and Reprise.
prepare_application() {
  [ -d "$applications/$1" ] || "$SOURCE/stg/ghc/fetch-source" "$applications" "$1" || return
  ln -sfn "$applications/$1" "$1-source"
  # shellcheck disable=SC2034
  case $1 in
  alex)
    printf '%s\n' 'module Paths_alex where' 'import Data.Version' 'version = makeVersion [3, 2]' \
      'getDataDir = return "alex-source/data" :: IO FilePath' >Paths_alex.hs
    main=alex-source/src/Main.hs flags='-i. -ialex-source/src -XHaskell98 -XCPP'
    ;;
  happy)
    # Cabal would write this module.
    printf '%s\n' 'module Paths_happy where' 'import Data.Version' 'version = makeVersion [1, 20]' \
      'getDataDir = return "happy-source/data" :: IO FilePath' >Paths_happy.hs
    main=happy-source/src/Main.lhs flags='-i. -ihappy-source/src -XHaskell98 -XCPP -XMagicHash -XFlexibleContexts'
    ;;
  hscolour) main=hscolour-source/HsColour.hs flags='-ihscolour-source -XCPP -DMAJOR=1 -DMINOR=24' ;;
  esac
}
