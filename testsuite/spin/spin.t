#!/bin/sh
# Spin verifies each model, and finds an error in each of its faulty variants: README.md.
. "$SOURCE/testsuite/harness/tap.sh"

command -v spin >/dev/null || skip_all 'spin is not installed'

# Writes the report of an exhaustive search to "$stdout". The arguments are the options and the model.
search_model() {
  require_success spin -a "$@"
  require_success gcc -O0 -w -DSAFETY -DNOFAIR -o pan pan.c
  run_command ./pan -n -m100000 -w22
}

# Spin reports no error if the search ends early, for example at its depth limit.
check_complete_search() {
  cat "$stdout"
  grep -q 'errors: 0$' "$stdout" && ! grep -Eq 'not completed|too small|out of memory' "$stdout"
}

check_counterexample() {
  cat "$stdout"
  grep -Eq '^pan:1: (assertion violated|invalid end state)' "$stdout"
}

for name in thunk one_shot world throw_to; do
  model=$SOURCE/testsuite/spin/$name.pml
  search_model "$model"
  assert_success "a complete search of $name.pml finds no error" check_complete_search

  faults=$(grep -o 'FAULT_[A-Z_]*' "$model" | sort -u)
  assert_not_empty "$name.pml has faulty variants" "$faults"
  for fault in $faults; do
    search_model "-D$fault" "$model"
    assert_success "$name.pml has a counterexample with $fault" check_counterexample
  done
done

done_testing
