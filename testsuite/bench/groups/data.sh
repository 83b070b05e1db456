# shellcheck shell=sh disable=SC2154
# big and small Integers, and writes to a large old array

copy_sources data
build_with_reprise main.stg
build_with_all_ghcs Main.hs

compare_times <<'TABLE'
pi_digits        | 20 | 476575384 | 10000    | 135406418
factorial        | 20 | 146326063 | 200000   | 107146451
small_integers   | 10 | 67        | 300000   | 35669725
writes_in_order  | 10 | 45        | 50000000 | 200919104880640
writes_scattered | 10 | 45        | 5000000  | 11437880430955
TABLE

for peer in $ghcs; do
  if is_registered "$peer"; then report_target "worst ratio against $peer" "$(summarise_min_ratio "$peer")" '>=' 1; fi
done
