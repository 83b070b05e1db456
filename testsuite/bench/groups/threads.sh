# shellcheck shell=sh disable=SC2154
# threads, MVars, transactions, exceptions and masks

copy_sources threads
build_with_reprise main.stg
build_with_ghc ghc-9.6 Threads.hs

compare_times <<'TABLE'
fork_join     | 10 | 55   | 10000000  | 50000005000000
mvar_ring     | 2  | 1000 | 60000     | 30000000
stm_transfers | 10 | 40   | 5000000   | 20000000
stm_retry     | 10 | 10   | 3000000   | 3000000
throw_catch   | 10 | 55   | 100000000 | 5000000050000000
mask          | 10 | 20   | 100000000 | 200000000
TABLE

if is_registered ghc-9.6; then
  report_target 'geometric mean against GHC 9.6' "$(summarise_mean_ratio ghc-9.6)" '>=' 1.5
  report_target 'worst ratio against GHC 9.6' "$(summarise_min_ratio ghc-9.6)" '>=' 1
fi

sample_blocked() {
  measure_default "$@"
  record_sample seconds "$2" "$cpu"
  record_sample bytes_each "$2" $((peak_bytes / threads))
}

if is_selected blocked; then
  threads=1000000
  [ -z "$SMALL" ] || threads=10
  : >results
  run_rounds for_each_implementation sample_blocked $((threads * (threads + 1) / 2)) blocked $threads
  print_heading 'Blocked threads'
  print_result_row seconds 3
  print_result_row bytes_each 0
  if is_registered ghc-9.6; then
    report_target "peak RSS over GHC 9.6's" "$(summarise_ratio bytes_each reprise ghc-9.6)" '<=' 0.5
  fi
fi
