# shellcheck shell=sh disable=SC2154,SC2016
# compiling generated programs, at a usual size and at ten times that

# sample_compilation SHAPE SIZE...: compiles with nothing cached. Each size is recorded as an implementation.
sample_compilation() {
  shape=$1
  shift
  for sample_size; do
    awk -v shape="$shape" -v size="$sample_size" -f "$BENCH/generate.awk" >program.stg
    record_sample lines "$sample_size" "$(wc -l <program.stg)"
    sample_command assembly "$sample_size" '' sh -ec '"$REPRISE" dump --unchecked --stage=assembly program.stg >program.s'
    sample_command build "$sample_size" '' \
      sh -ec 'rm -rf scratch; REPRISE_CACHE=$PWD/scratch "$REPRISE" build --unchecked program.stg -o program'
    measure_default $((sample_size * (sample_size + 1) / 2)) program
  done
}

# report_growth SHAPE USUAL-SIZE
report_growth() {
  is_selected "$1" || return 0
  size=$2
  [ -z "$SMALL" ] || size=1
  : >results
  run_rounds sample_compilation "$1" "$size" $((size * 10))
  for row_size in "$size" $((size * 10)); do
    print_row_label "$1" && print_cell "$(get_median lines "$row_size")"
    print_cell "$(get_median assembly "$row_size")" 3 && print_cell "$(get_median build "$row_size")" 3 && echo
  done
  report_target 'growth of the time to assembly' "$(summarise_ratio assembly $((size * 10)) "$size")" '<=' 12
  report_target 'growth of the whole build' "$(summarise_ratio build $((size * 10)) "$size")" '<=' 12
}

print_row_label 'CPU seconds' && print_cell lines && print_cell assembly && print_cell build && echo
report_growth many_functions 25
report_growth long_function 40
