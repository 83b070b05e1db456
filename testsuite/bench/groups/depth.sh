# shellcheck shell=sh disable=SC2154
# the cost of a capture and a resume under D live frames

copy_sources effects
build_with_reprise main.stg --no-opt=tail-resume
build_with_ghc ghc-9.6 Effects.hs -ighc
build_with_ocaml depth.ml
build_with_chez depth.ss cc 1cc

# 27 frames is about the deepest continuation that is copied whole, which is Reprise's worst case.
depths='1 10 27 100 10000 100000'
baseline_peers='ocaml chez-cc chez-1cc'
exclude_programs ocaml deep_multishot
exclude_programs chez-1cc deep_multishot

# run_operations HOW N: measures $implementation on $name, with N operations at $depth.
run_operations() {
  sum=$(($2 * ($2 + 1) / 2))
  [ "$name" = deep_multishot ] || sum=$((sum + depth))
  "$1" "$sum" "$implementation" "$name" "$depth" "$2"
}

# measure_fastest_operations HOW N: sets cpu to the minimum of three runs, because noise only adds time.
measure_fastest_operations() {
  : >operation_times
  for _ in 1 2 3; do
    run_operations "$@"
    echo "$cpu" >>operation_times
  done
  cpu=$(sort -n operation_times | sed -n 1p)
}

# Succeeds if $count operations take long enough that the variation in $setup cannot explain their time.
is_count_measurable() {
  threshold=$(calculate "2 * $setup + 0.05")
  run_operations measure_default "$count"
  is_true "$cpu > $threshold" || return 1
  measure_fastest_operations measure_default "$count"
  is_true "$cpu > $threshold"
}

# Costs differ ten-thousandfold, so each implementation gets enough operations to dominate its setup, which is
# the time to start and to build the frames.
calibrate_operation_count() {
  count=100
  if [ -z "$SMALL" ]; then
    measure_fastest_operations measure_default 0
    setup=$cpu
    until is_count_measurable; do count=$((count * 4)); done
    count=$(awk "BEGIN { printf \"%.0f\", 1 + $count * (0.3 + 5 * $setup) / ($cpu - $setup) }")
  fi
  run_operations select_nursery "$count"
  measure_fastest_operations measure_with_nursery 0
  echo "$count $cpu" >"$implementation.calibration"
}

sample_operation() {
  read -r count setup <"$implementation.calibration"
  run_operations measure_with_nursery "$count"
  [ -z "$SMALL" ] || setup=0
  record_sample "$depth" "$implementation" "$(calculate "($cpu - $setup) * 1e9 / $count")"
}

for name in deep_yield deep_multishot; do
  is_selected $name || continue
  : >results
  print_heading "$name, ns at D ="
  for depth in $depths; do
    for_each_implementation calibrate_operation_count '' $name
    run_rounds for_each_implementation sample_operation '' $name
    print_result_row "$depth" 1
  done
  report_target 'cost at 100,000 over cost at 10' "$(calculate "$(get_median 100000 reprise) / $(get_median 10 reprise)")" '<=' 1.5
  if has_ratios "$baseline_peers"; then
    print_ratios 'Against the best of OCaml and Chez' "$baseline_peers"
    report_target 'worst ratio' "$(summarise_min_ratio "$baseline_peers")" '>=' 2
  fi
done
