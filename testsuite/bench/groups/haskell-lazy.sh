# shellcheck shell=sh
# the lazy Haskell programs that Reprise is tuned on
# shellcheck source=../haskell.sh
. "$BENCH/haskell.sh"

copy_sources lazy
build_with_reprise Main.hs
build_with_all_ghcs Main.hs

compare_ordinary 'these' inverted_index undo_history <<'TABLE'
primes         | 100 | 547    | 200000  | 2750161
hamming        | 100 | 1600   | 3000000 | 828792
life           | 5   | 4823   | 3000    | 315052
queens         | 6   | 4      | 12      | 14200
edit_distance  | 1   | 287    | 20      | 5475
merge_sort     | 100 | 978756 | 500000  | 831964
word_count     | 100 | 339750 | 1000000 | 913980
shortest_paths | 100 | 340810 | 150000  | 177638
interpreter    | 10  | 1646   | 31      | 40555820
parser         | 1   | 395320 | 1000    | 498254013
pi_digits      | 50  | 247    | 8000    | 36018
integrate      | 5   | 6848   | 10000   | 333838331
inverted_index | 100 | 826152 | 7000    | 145295
undo_history   | 100 | 590794 | 250000  | 491045
spelling       | 20  | 645914 | 3500    | 365694
tautology      | 5   | 388331 | 2100    | 168016
rewriting      | 2   | 557191 | 580     | 40451
sudoku         | 2   | 205155 | 610     | 280902
reversi        | 1   | 510870 | 14      | 501978
ray_tracer     | 12  | 438912 | 440     | 65815
fourier        | 2   | 793266 | 260     | 696799
rationals      | 3   | 971005 | 2100    | 799554
imperative     | 5   | 498267 | 1500    | 10774
planning       | 2   | 20621  | 200     | 600803
circuit        | 100 | 174248 | 49000   | 15449
calendar       | 3   | 6577   | 2900    | 434534
compression    | 1   | 527011 | 56      | 308941
TABLE

if grep -q '^suffix_tree ' "$RUN_RESULTS"; then
  cp "$RUN_RESULTS" results
  report_ghc_targets "all $(grep -c ' reprise .* 1$' results) lazy programs"
fi
