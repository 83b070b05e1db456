# shellcheck shell=sh
# the time for a line of `reprise repl`, and of GHCi

# shellcheck disable=SC2154 # harness.sh sets cpu and implementations

# write_session SHAPE LINE-COUNT: writes lines that are both STG and Haskell. The last prints LINE-COUNT + 2.
write_session() {
  awk -v shape="$1" -v count="$2" 'BEGIN {
    for (i = 1; i <= count; i++)
      if (shape == "expressions") print i " + 2"
      else if (i % 2) print "f" i " x = x + " i + 1
      else print "f" i - 1 " 2"
  }' >session
}

# add_repl IMPLEMENTATION COMMAND
add_repl() {
  printf '#!/bin/sh\n%s <session | tail -n 1\n' "$2" >"$1"
  chmod +x "$1"
  register_implementation "$1"
}

# sample_line PROGRAM NAME IMPLEMENTATION SHAPE LINE-COUNT: records the milliseconds for a line, without start-up.
sample_line() {
  write_session "$4" 2
  measure_default 4 "$3"
  start_cpu=$cpu
  write_session "$4" "$5"
  measure_default $(($5 + 2)) "$3"
  record_sample "$1" "$2" "$(calculate "($cpu > $start_cpu ? $cpu - $start_cpu : $cpu) * 1000 / ($5 - 2)")"
}

# sample_shape SHAPE
sample_shape() {
  for implementation in $implementations; do sample_line "$1" "$implementation" "$implementation" "$1" $line_count; done
}

sample_growth() {
  sample_line growth reprise reprise definitions $line_count
  sample_line growth long reprise definitions $((10 * line_count))
}

# shellcheck disable=SC2016 # for the generated script
add_repl reprise '"$REPRISE" repl'
if is_peer_available ghci; then add_repl ghci 'ghci -v0 -ignore-dot-ghci'; fi
line_count=1000
[ -z "$SMALL" ] || line_count=10

: >results
print_heading 'CPU ms for each line'
for shape in definitions expressions; do
  is_selected $shape || continue
  run_rounds sample_shape $shape
  print_result_row $shape 2
done
if has_ratios ghci; then report_target 'worst ratio against ghci' "$(get_min_ratio ghci)" '>=' 1; fi

if is_selected growth; then
  run_rounds sample_growth
  report_target 'time for each line in a session of ten times the length' "$(summarise_ratio growth long)" '<=' 1.2
fi
