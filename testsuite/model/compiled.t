#!/bin/sh
# Random programs match the reference machine with every compiler configuration.
. "$SOURCE/testsuite/model/common.sh"

# compare_with_model SEED SIZE [OPTION...]
compare_with_model() {
  seed=$1 size=$2
  shift 2
  assert_matches_model "compiled programs match the model with ${*:-default options}" compile "$seed" 1 "$size" \
    "$REPRISE" build -i "$SOURCE/testsuite/model" --runtime=debug "$@"
}

compare_with_model 1 16
compare_with_model 2 12 --unchecked
compare_with_model 3 12 -O0
compare_with_model 4 5 --backend=c
passes=$("$model" passes)
assert_not_empty 'the optimiser has optional passes' "$passes"
for pass in $passes; do
  compare_with_model $((seed + 1)) 5 --no-opt="$pass"
done
done_testing
