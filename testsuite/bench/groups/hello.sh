# shellcheck shell=sh disable=SC2154,SC2016
# building and running a hello world, with nothing cached

copy_sources hello

# sample_clean_build IMPLEMENTATION SCRIPT
sample_clean_build() {
  is_registered "$1" || return 0
  sample_command cpu "$1" 'Hello, world!' sh -ec "rm -rf scratch; mkdir scratch; $2"
  record_sample elapsed "$1" "$elapsed"
}

sample_both_builds() {
  sample_clean_build reprise 'REPRISE_CACHE=$PWD/scratch "$REPRISE" run hello.stg'
  sample_clean_build ghc 'ghc -v0 -O2 -outputdir scratch Hello.hs -o scratch/hello; scratch/hello'
}

register_implementation reprise
if is_peer_available ghc; then register_implementation ghc; fi
: >results
run_rounds sample_both_builds
print_heading Seconds
print_result_row cpu 3
print_result_row elapsed 3
if is_registered ghc; then report_target 'ratio against GHC' "$(summarise_ratio cpu ghc)" '>=' 1; fi
