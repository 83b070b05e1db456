# shellcheck shell=sh disable=SC2154
# a round robin of a million coroutines

copy_sources effects
build_with_reprise main.stg --no-opt=tail-resume
build_with_ghc ghc-9.6 Effects.hs -ighc
build_with_ocaml depth.ml
build_with_chez depth.ss cc

coroutines=1000000 switches=10000000 hash=926468928
[ -z "$SMALL" ] || coroutines=7 switches=100 hash=980085345

sample_switch() {
  measure_with_nursery "$@"
  record_sample ns_per_switch "$2" "$(calculate "$cpu * 1e9 / $switches")"
  [ "$2" != ghc-9.6 ] || measure_default "$@"
  record_sample bytes_each "$2" $((peak_bytes / coroutines))
}

: >results
for_each_implementation select_nursery $hash sched $coroutines $switches
run_rounds for_each_implementation sample_switch $hash sched $coroutines $switches
print_heading ''
print_result_row ns_per_switch 1
print_result_row bytes_each 0
report_target 'bytes of peak RSS for each coroutine' "$(summarise_figure bytes_each reprise)" '<=' 190
