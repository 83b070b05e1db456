# shellcheck shell=sh
# One Cabal project of Debian's source packages, for the tests and the benchmarks. It needs $SOURCE,
# $BUILD and $REPRISE. A *side* is `ghc` or `reprise`.

packages_table=$SOURCE/testsuite/packages/packages

list_all_packages() {
  sed 's/#.*//' "$packages_table" | awk 'NF { print $1 }'
}

# Usage: list_source_packages PACKAGE...
list_source_packages() {
  names=$(awk -v chosen=" $* " 'index(chosen, " " $1 " ") { $1 = ""; print }' "$packages_table" | xargs -n 1)
  echo "$names" | sed -n 's/^=//p'
  # With an empty status file, apt lists even the dependencies that are installed.
  echo "$names" | sed -n 's/^[^=].*/libghc-&-dev/p' | xargs -r apt-cache show --no-all-versions 2>/dev/null |
    sed -n 's/^Package: //p' |
    xargs -r apt-get --simulate -o Dir::State::status=/dev/null install --no-install-recommends |
    awk '/^Inst libghc-/ { print $2 }' | xargs -r apt-cache show --no-all-versions | awk '/^Source:/ { print $2 }'
}

# Usage: run_cabal SIDE COMMAND ARGUMENT...
run_cabal() {
  side=$1 cabal_command=$2
  shift 2
  if [ "$side" = ghc ]; then
    cabal "$cabal_command" --offline "$@"
  else
    "$REPRISE" cabal --store-dir="$CABAL_DIR/store" "$cabal_command" --offline "$@"
  fi
}

# The suite is a separate package in GHC's source tree, with the name `testsuite`.
copy_stm_testsuite() {
  [ ! -d src/stm-testsuite ] || return 0
  cp -RL "$BUILD/obj/ghc/source/libraries/stm/testsuite" src/stm-testsuite
  sed 's/^name:.*/name: stm-testsuite/' src/stm-testsuite/testsuite.cabal >src/stm-testsuite/stm-testsuite.cabal
  rm src/stm-testsuite/testsuite.cabal
  # A generator of random 1.2 has no Read instance.
  sed -i 's/setStdGen (read "\([0-9]*\) [0-9]*")/setStdGen (mkStdGen \1)/' src/stm-testsuite/src/Stm052.hs
}

# Usage: open_project DIRECTORY PACKAGE...
# Fetches what is missing, and makes the project the working directory.
open_project() {
  mkdir -p "$1/src" "$1/cabal" && cd "$1" || return
  shift
  export CABAL_DIR="$PWD/cabal"
  echo "jobs: $(nproc)" >cabal/config
  list_source_packages "$@" | sort -u | while read -r name; do [ -d "src/$name" ] || echo "$name"; done |
    xargs -r "$SOURCE/stg/ghc/fetch-source" src || return
  [ -d src/hsc2hs ] || cp -RL "$BUILD/obj/ghc/source/utils/hsc2hs" src
  case " $* " in *' stm '*) copy_stm_testsuite ;; esac
  case " $* " in *' parallel '*) cp -Rpu "$SOURCE/testsuite/packages/parallel-testsuite" src ;; esac
  rm -f cabal.project.local
  # Debian builds without Cabal's solver, and so does not update every upper bound.
  printf '%s\n' 'packages: src/*/*.cabal' 'tests: False' 'benchmarks: False' 'allow-newer: all' >cabal.project
  if [ -d src/haskell-warp ] && [ -d src/haskell-aeson ]; then
    cp -Rpu "$SOURCE/testsuite/packages/programs" src
  fi
}

# Usage: list_test_suites PACKAGE
# Prints nothing if Debian lacks a library that they need. A doctest suite runs GHC itself, and the
# second suite of vector repeats the first with ten minutes of optimisation.
list_test_suites() {
  case $1 in stm | parallel) set -- "$1-testsuite" ;; esac
  printf 'package %s\n  tests: True\n' "$1" >cabal.project.local
  run_cabal ghc build --dry-run --builddir=dist-plan "$1" 2>/dev/null >plan
  rm cabal.project.local
  tr ' (),' '\n' <plan | sed -n "s/^test:/$1:&/p" | grep -v -e doctest -e vector-tests-O2 | sort -u
}

# Usage: find_program SIDE NAME
find_program() {
  run_cabal "$1" list-bin -v0 "exe:$2"
}

# Usage: get_main_target PACKAGE
# Prints nothing for stm, which comes with GHC.
get_main_target() {
  case $1 in
  alex | happy | hscolour | ShellCheck) echo "$1:exes" ;;
  stm) ;;
  *) echo "$1:libs" ;;
  esac
}
