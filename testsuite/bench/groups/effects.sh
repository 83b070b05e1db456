# shellcheck shell=sh
# the eleven programs of effect-handlers-bench

copy_sources effects
build_with_reprise main.stg --no-opt=tail-resume
build_with_ghc ghc-9.6 Effects.hs -ighc

compare_times <<'TABLE'
countdown           | 5  | 0      | 200000000 | 0
fibonacci_recursive | 5  | 5      | 42        | 267914296
product_early       | 5  | 0      | 100000    | 0
iterator            | 5  | 15     | 40000000  | 800000020000000
nqueens             | 5  | 10     | 12        | 14200
generator           | 5  | 57     | 25        | 67108837
tree_explore        | 5  | 946    | 16        | 1005
triples             | 10 | 779312 | 300       | 460212934
parsing_dollars     | 10 | 55     | 20000     | 200010000
resume_nontail      | 5  | 37     | 10000     | 860
handler_sieve       | 10 | 17     | 60000     | 171848738
TABLE

if is_registered ghc-9.6; then
  report_target 'geometric mean against GHC 9.6' "$(summarise_mean_ratio ghc-9.6)" '>=' 2.5
  report_target 'worst ratio against GHC 9.6' "$(summarise_min_ratio ghc-9.6)" '>=' 1
fi
