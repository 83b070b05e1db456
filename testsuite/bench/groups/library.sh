# shellcheck shell=sh disable=SC2154
# the STG library's maps, sets, hash table and text, beside containers and text

copy_sources library
build_with_reprise main.stg
build_with_all_ghcs Main.hs

compare_times <<'TABLE'
map_insert      | 1000 | 629       | 400000  | 252735
map_lookup      | 1000 | 10997575  | 2000000 | 22173525393
map_delete      | 2    | 5377      | 50      | 134094
map_count       | 1000 | 506509    | 2000000 | 998958995
map_bulk        | 2    | 250100000 | 200     | 25505000000
map_pair_keys   | 1000 | 950       | 600000  | 10100
map_string_keys | 1000 | 920       | 200000  | 5000
set_algebra     | 2    | 23249     | 150     | 1743819
hash_table      | 1000 | 992       | 1000000 | 49982
text_builder    | 2    | 356860    | 100     | 17886941
text_split      | 2    | 356831    | 100     | 17836640
text_search     | 2    | 352589    | 200     | 35239107
text_traverse   | 2    | 23179553  | 100     | 1158667973
text_pack       | 2    | 322546    | 200     | 32236748
text_utf8       | 2    | 368259    | 1000    | 183615350
word_frequency  | 2    | 14104     | 20      | 141036
TABLE

for peer in $ghcs; do
  if is_registered "$peer"; then report_target "worst ratio against $peer" "$(summarise_min_ratio "$peer")" '>=' 1; fi
done
