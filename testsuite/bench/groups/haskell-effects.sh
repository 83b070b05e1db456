# shellcheck shell=sh
# the same Effects.hs on Reprise and on GHC 9.6, and its ports to OCaml
# shellcheck source=../haskell.sh
. "$BENCH/haskell.sh"

copy_sources effects
build_with_reprise Effects.hs
build_reprise_variant reprise-capt Effects.hs --no-opt=tail-resume
build_with_ghc ghc-9.6 Effects.hs -ighc
build_with_ocaml handlers.ml
exclude_programs ocaml nqueens tree_explore triples

grep ' | ' "$BENCH/groups/effects.sh" >programs
compare_times <programs
if is_registered ghc-9.6; then
  print_ratios 'Against GHC 9.6, with --no-opt=tail-resume' ghc-9.6 reprise-capt
  report_target 'geometric mean against GHC 9.6' "$(summarise_mean_ratio ghc-9.6)" '>=' 8
  report_target 'the same with --no-opt=tail-resume' "$(summarise_mean_ratio ghc-9.6 reprise-capt)" '>=' 4
fi
if has_ratios ocaml; then
  report_target 'geometric mean against OCaml' "$(summarise_mean_ratio ocaml)" '>=' 3
  report_target 'worst ratio against OCaml' "$(summarise_min_ratio ocaml)" '>=' 1
fi
