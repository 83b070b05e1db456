# shellcheck shell=sh disable=SC2154,SC2034
# two capabilities, beside one and beside GHC -N2
# shellcheck source=../haskell.sh
. "$BENCH/haskell.sh"

# register_capability_count IMPLEMENTATION COUNT
register_capability_count() {
  printf '#!/bin/sh\nexec ./program "$@" +RTS -N%s\n' "$2" >"$1"
  chmod +x "$1"
  register_implementation "$1"
}

copy_sources parallel
mkdir -p control && cp -Rpu "$BENCH/effects/ghc/." control
run_quietly "$REPRISE" build Main.hs --unchecked -o program
register_capability_count reprise 2
register_capability_count one-core 1
build_with_ghc ghc Main.hs -threaded -with-rtsopts=-N2 -i -ighc-9.0:.
for compiler in ghc-9.6 ghc-9.10; do build_with_ghc $compiler Main.hs -threaded -with-rtsopts=-N2 -icontrol; done
exclude_programs ghc search
for compiler in $ghcs; do exclude_programs "$compiler" major_pause; done

# The program major_pause times its own collections.
time_heading='Wall seconds'
get_measured_time() {
  if [ "$name" = major_pause ]; then cat pause; else echo "$elapsed"; fi
}

compare_with_fastest_ghc <<'TABLE'
workers       | 16 | 764734  | 16000   | 2310446171
par_map       | 20 | 1958491 | 16000   | 2310446171
search        | 6  | 4       | 13      | 73712
mvar_ring     | 2  | 2000    | 500     | 500000
stm_contended | 10 | 40      | 1000000 | 4000000
major_pause   | 1  | 31250   | 2000    | 62500000
TABLE

report_program_targets 'one capability' one-core 1.7 workers par_map search
report_program_targets 'the fastest GHC' "$ghcs" 1.5 workers par_map search
report_program_targets 'the fastest GHC' "$ghcs" 1 mvar_ring stm_contended
report_program_targets 'one capability' one-core 1.6 major_pause
