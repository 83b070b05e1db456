# shellcheck shell=sh disable=SC2154,SC2086,SC2016
# building Haskell with nothing cached; how hello world starts, and its size
# shellcheck source=../haskell.sh
. "$BENCH/haskell.sh"
SOURCE=$BENCH/../..
. "$SOURCE/testsuite/haskell/applications.sh"

is_peer_available ghc || exit 0
copy_sources hello

register_implementation reprise
register_implementation ghc

# report_against_ghc ROW LIMIT
report_against_ghc() {
  print_result_row "$1" 3
  report_target "Reprise's figure over GHC's" "$(summarise_ratio "$1" reprise ghc)" '<=' "$2"
}

# sample_builds ROW FILE FLAGS: leaves the executables reprise and ghc.
sample_builds() {
  sample_command "$1" reprise '' sh -ec "rm -rf scratch; REPRISE_CACHE=\$PWD/scratch \"\$REPRISE\" build $2 $3 -o reprise"
  sample_command "$1" ghc '' sh -ec "rm -rf scratch; ghc -v0 -w -O2 -outputdir scratch $2 $3 -o ghc"
}

# The seconds of 1000 runs are the milliseconds of one.
sample_startup() {
  for implementation in $implementations; do
    sample_command hello_run_milliseconds "$implementation" '' \
      sh -c 'for _ in $(seq 1000); do "$0" >/dev/null; done' "./$implementation"
  done
}

: >results
print_heading ''
export REPRISE_GHC_FLAGS=-w
for application in hscolour happy; do
  prepare_application $application
  run_rounds sample_builds ${application}_build_seconds "$main" "$flags"
  report_against_ghc ${application}_build_seconds 1.5
done
run_rounds sample_builds hello_build_seconds Hello.hs ''
report_against_ghc hello_build_seconds 3
run_rounds sample_startup
report_against_ghc hello_run_milliseconds 1
for implementation in $implementations; do
  strip "$implementation"
  record_sample hello_stripped_megabytes "$implementation" "$(calculate "$(wc -c <"$implementation") / 1e6")"
done
report_against_ghc hello_stripped_megabytes 1
