# shellcheck shell=sh
# The microbenchmarks run, and their counters show that they take the paths that they are named for.
. "$SOURCE/testsuite/harness/tap.sh"

assert_failure 'make bench names the missing package' 'libbenchmark-dev' \
  make -s -C "$BUILD" bench HAVE_BENCHMARK=no
if [ "$(get_config_value HAVE_BENCHMARK)" != yes ]; then
  skip 'the microbenchmarks run' 'Google Benchmark is missing'
  done_testing
  exit
fi

micro=$BUILD/obj/testsuite/bench/micro/micro

run_benchmarks() {
  "$micro" --benchmark_min_time=0.0001 --benchmark_format=csv "$@" >table
}

# check_counter BENCHMARK COUNTER COMPARISON
check_counter() {
  grep -F -e name -e "\"$1\"" table
  awk -F, -v row="\"$1\"" -v counter="\"$2\"" '
    $1 == "name" { for (i = 1; i <= NF; i++) if ($i == counter) column = i }
    column && $1 == row && $column '"$3"' { held = 1 }
    END { exit !held }' table
}

assert_success 'every benchmark runs' run_benchmarks
assert_success 'an abort copies nothing' check_counter call_abort/depth:1000/words:8 words_copied '== 0'
assert_success 'a small capture copies its frames' check_counter call_capture/depth:10/words:2 words_copied '== 20'
assert_success 'a deep resume copies little' check_counter resume_abort/depth:100000/words:8 words_copied '< 33'
assert_success 'returning thaws every frame' check_counter resume_return/depth:1000/words:8 words_copied '>= 8000'
assert_success 'a one-shot resume relinks' check_counter once_return/depth:100000/words:8 chunks_relinked '> 100'
assert_success 'cells are allocated' check_counter allocate/cells:10 allocated_bytes '== 240'
assert_success 'a collection copies the live cells' check_counter minor_collection/cells:1000 copied_bytes '>= 24000'

assert_success 'the benchmark executable accepts a filter and runtime options' \
  run_benchmarks '--benchmark_filter=^once_return/depth:100/' \
  --copy-limit=1000w
assert_equal '--benchmark_filter selects the matching benchmarks' "$(grep -c '^"' table)" 3
assert_success 'a one-shot resume below --copy-limit relinks no chunk' \
  check_counter once_return/depth:100/words:2 chunks_relinked '== 0'
assert_failure 'an invalid runtime option is rejected' '-kcx: expected a size' "$micro" -kcx
assert_failure 'a filter that selects no benchmark is rejected' 'missing' "$micro" --benchmark_filter=missing
done_testing
