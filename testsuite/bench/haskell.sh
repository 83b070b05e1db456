# shellcheck shell=sh disable=SC2154
# The start of each group that needs the Haskell front end.
[ -d "$BUILD/lib/reprise/packages/ghc" ] || exec echo 'skipped: it needs mk/bootstrap --with-ghc'

# report_ghc_targets WHAT: the targets for lazy programs.
report_ghc_targets() {
  has_ratios "$ghcs" || return 0
  report_target "geometric mean of $1 against the fastest GHC" "$(summarise_mean_ratio "$ghcs")" '>=' 2
  report_target 'worst ratio' "$(summarise_min_ratio "$ghcs")" '>=' 1
}

# report_program_targets TEXT PEERS LIMIT PROGRAM...
report_program_targets() {
  text=$1 peers=$2 limit=$3
  shift 3
  for program; do
    summary=$(summarise_ratio "$program" "$peers")
    [ -z "$summary" ] || report_target "$program against $text" "$summary" '>=' "$limit"
  done
}

# report_application_targets PROGRAM...
report_application_targets() {
  report_program_targets 'the fastest GHC' "$ghcs" 1.5 "$@"
}

# Times a table of programs, which it leaves in the file `programs`.
compare_with_fastest_ghc() {
  cat >programs
  compare_times <programs
  if has_ratios "$ghcs"; then print_ratios 'Against the fastest GHC' "$ghcs"; fi
}

# compare_ordinary WHAT [PROGRAM...]: compares a table of lazy programs, and the memory of those named.
compare_ordinary() {
  compare_with_fastest_ghc
  cat results >>"$RUN_RESULTS"
  report_ghc_targets "$1"
  shift
  for program; do
    if is_selected "$program"; then grep "^$program " programs; fi
  done >large
  [ -s large ] || return 0
  compare_memory <large
  has_ratios "$ghcs" || return 0
  report_target "worst peak RSS over the smallest GHC's" "$(invert_summary "$(summarise_min_ratio "$ghcs")")" '<=' 0.7
}
