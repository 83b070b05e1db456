# shellcheck shell=sh disable=SC2154,SC2086,SC2046
# building Debian's Haskell packages through Cabal; ShellCheck, aeson, text, bytestring and vector
# shellcheck source=../haskell.sh
. "$BENCH/haskell.sh"
SOURCE=$BENCH/../..
. "$SOURCE/testsuite/packages/project.sh"

[ -z "$SMALL" ] || exec echo 'skipped: it has no small form'
is_peer_available ghc || exit 0
open_project "$PWD" $(list_all_packages) || die 'cannot fetch the packages'
# Without -rtsopts, ShellCheck rejects the -A options.
printf '%s\n' 'package ShellCheck' '  ghc-options: -rtsopts' >cabal.project.local

# Usage: measure_build SIDE
measure_build() {
  : >runs
  targets=$(for package in $(list_all_packages); do get_main_target "$package"; done)
  # shellcheck disable=SC2016 # for the inner shell
  SOURCE=$SOURCE measure_once '' sh -c '. "$SOURCE/testsuite/packages/project.sh"; run_cabal "$@" >build.log 2>&1' \
    sh "$1" build $targets
  select_fastest_run
}

if is_selected build; then
  rm -rf dist-newstyle
  measure_build ghc
  ghc_cpu=$cpu
  measure_build reprise
  print_row_label 'build: CPU seconds' && print_cell "$cpu" 0 && print_cell "$ghc_cpu" 0 && echo
  report_target "the build's time over GHC's" "$(calculate "$cpu / $ghc_cpu")" '<=' 1.2
fi

for implementation in reprise ghc; do
  run_quietly run_cabal $implementation build exe:shellcheck exe:library-loops
  loops=$(find_program $implementation library-loops) checker=$(find_program $implementation shellcheck)
  cat >$implementation <<END
#!/bin/sh
[ "\$1" = shellcheck ] || exec '$loops' "\$@"
'$checker' "\$2" | cksum
END
  chmod +x $implementation
  register_implementation $implementation
done
cp "$BUILD/obj/ghc/source/config.guess" script.sh

# The expected outputs are GHC's.
for row in 'shellcheck script.sh' 'aeson 100' 'text 100' 'bytestring 300' 'vector 300'; do
  ! is_selected "${row% *}" || echo "${row% *} | | | ${row#* } | $(./ghc $row)"
done >programs
compare_times <programs
report_application_targets shellcheck aeson
! has_ratios ghc || report_target 'worst ratio' "$(summarise_min_ratio ghc)" '>=' 1
