# shellcheck shell=sh disable=SC2154
# calls to C, and back

copy_sources foreign
build_with_reprise main.stg callee.c
build_with_all_ghcs Calls.hs callee.c

# report_min_ratio RATIO WHAT
report_min_ratio() {
  for peer in $ghcs; do
    if is_registered "$peer"; then report_target "worst ratio of $2 against $peer" "$(summarise_min_ratio "$peer")" '>=' "$1"; fi
  done
}

compare_times <<'TABLE'
unsafe_call | 10 | 45 | 500000000 | 124999999750000000
safe_call   | 10 | 45 | 30000000  | 449999985000000
TABLE
report_min_ratio 1 'a call'

compare_times <<'TABLE'
callback | 10 | 45 | 5000000 | 12499997500000
export   | 10 | 45 | 5000000 | 12499997500000
TABLE
report_min_ratio 2 'a callback'
