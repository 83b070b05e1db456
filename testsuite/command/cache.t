#!/bin/sh
# The cache avoids recompilation, and never changes a result.
. "$SOURCE/testsuite/command/common.sh"

# assert_build_steps NAME OUTPUT STEPS OPTION...
assert_build_steps() {
  description=$1 output=$2 expected_steps=$3
  shift 3
  run_command "$REPRISE" run -v "$@" main.stg
  assert_equal "$description" "$status $(cat "$stdout"): $(list_build_steps)" "0 $output: $expected_steps"
}

write_greeter . one
assert_build_steps 'the first build compiles and links every module' one 'Greeting main link'
assert_build_steps 'an unchanged rebuild runs no tool' one ''
assert_build_steps 'changing the runtime only relinks' one link --runtime=debug
write_greeter . two
assert_build_steps 'a change that preserves the interface recompiles only that module' two 'Greeting link'
echo 'other x = case Just x of { Just y -> y };' >>Greeting.stg
assert_build_steps "a change that preserves the importer's code does not recompile the importer" two 'Greeting link'
assert_build_steps '-O0 has separate cache entries' two 'Greeting main link' -O0
write_file main.stg 'import Greeting;' 'main () = putStrLn (other greeting ++ "");'
assert_build_steps 'a change to the importer recompiles only the importer' two 'main link'
write_file Greeting.stg 'module Greeting;' 'greeting = "three";' 'other = \x -> reverse x;'
assert_stdout 'an interface change recompiles the importer' eerht "$REPRISE" run main.stg

write_greeter . one
for backend in $(list_backends); do
  for version in 1 2; do
    mock_tool "$backend" "# version $version" "exec \$tool \"\$@\""
    assert_build_steps "version $version of the tool for --backend=$backend recompiles every module" \
      one 'Greeting main link' --backend="$backend"
  done
done
unset REPRISE_CC

corrupt_cache_entries() {
  find cache -type f -exec sh -c "for f; do $1; done" sh {} +
}
corrupt_cache_entries "truncate -s -1 \"\$f\""
assert_build_steps 'truncated cache entries are rebuilt' one 'Greeting main link'
corrupt_cache_entries "printf '\\252\\125' | dd of=\"\$f\" bs=1 seek=9 conv=notrunc status=none"
assert_build_steps 'corrupt cache entries are rebuilt' one 'Greeting main link'
corrupt_cache_entries "cp \"\$1\" \"\$f\" 2>/dev/null"
assert_stdout 'cache entries under the wrong key are ignored' one "$REPRISE" run main.stg
assert_stdout 'a build succeeds with an unwritable cache' one env REPRISE_CACHE=main.stg/cache "$REPRISE" run main.stg

run_command env -u REPRISE_CACHE XDG_CACHE_HOME="$PWD/xdg" "$REPRISE" check main.stg
assert_success 'the default cache directory is under XDG_CACHE_HOME' test -d xdg/reprise

truncate -s 2M cache/entries-1/old
touch -d yesterday cache/entries-1/old
truncate -s 2M cache/entries-1/huge
touch -d tomorrow cache/entries-1/huge
write_greeter . bounded
assert_stdout 'a build succeeds with a full cache' \
  bounded env REPRISE_CACHE_MB=1 "$REPRISE" run --runtime=debug main.stg
assert_success 'a full cache evicts the least recently used entry' test ! -e cache/entries-1/old
assert_success 'eviction brings the cache within REPRISE_CACHE_MB' test "$(cat cache/entries-1/* | wc -c)" -le 1048576
assert_success 'an oversized entry does not evict all other entries' test -n "$(ls cache/entries-1)"

rm -r cache
for i in 1 2 3 4; do
  write_greeter "race$i" "racer $((i % 2))"
  (cd "race$i" && "$REPRISE" run main.stg >output 2>&1) &
done
wait
assert_equal 'concurrent builds share a cache safely' "$(cat race?/output | xargs)" 'racer 1 racer 0 racer 1 racer 0'
done_testing
