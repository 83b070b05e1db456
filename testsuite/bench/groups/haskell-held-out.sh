# shellcheck shell=sh
# the lazy Haskell programs that are kept out of tuning
# shellcheck source=../haskell.sh
. "$BENCH/haskell.sh"

copy_sources held-out
cp -pu "$BENCH/lazy/Choose.hs" "$BENCH/lazy/Random.hs" .
build_with_reprise HeldOut.hs
build_with_all_ghcs HeldOut.hs

compare_ordinary 'those held out' suffix_tree <<'TABLE'
derivatives    | 2   | 13559  | 400    | 4729487
type_inference | 3   | 9      | 700    | 5322
power_series   | 10  | 850278 | 3000   | 637430
orbits         | 200 | 45     | 300000 | 45302
json           | 2   | 773418 | 2500   | 608826
game_tree      | 1   | 6608   | 4      | 14880
suffix_tree    | 100 | 325759 | 200000 | 275956
relations      | 2   | 245905 | 190     | 620133
logic          | 2   | 192091 | 200     | 88614
fractal        | 12  | 587422 | 350     | 309946
block_sort     | 2   | 174993 | 150     | 651270
cipher         | 2   | 145751 | 690     | 528465
markov         | 2   | 107537 | 1700    | 651363
TABLE
