# shellcheck shell=sh
# +RTS on a program's command line, and the accuracy of docs/runtime-options.md.
. "$SOURCE/testsuite/harness/tap.sh"

# list_table_column SECTION COLUMN: prints COLUMN of the table in SECTION of the manual.
list_table_column() {
  awk -F ' *[|] *' -v title="## $1" -v column="$2" '
    /^## / { inside = $0 == title }
    inside && /^[|] `/ { gsub("`", ""); print $(column + 1) }' "$SOURCE/docs/runtime-options.md"
}

counter_names=$(list_table_column Statistics 1)
assert_not_empty 'the manual lists counter names' "$counter_names"
cat >program.stg <<STG
import System.Environment;

counters () = do {
  $(echo "$counter_names" | sed 's/.*/statistic# "&"#;/')
  putStrLn "all known"
};

ones n = take n (repeat 1);
twice () = reset# (\() -> shift# (\k () -> do { applyContinuation# k 1; applyContinuation# k 2 }));

jobs = [
  Pair "echo" (\() -> putStrLn (unwords (tail (getArgs ())))),
  Pair "counters" counters,
  Pair "twice" twice,
  Pair "fail" (\() -> error "it broke"),
  Pair "deep" (\() -> print (foldr (\a b -> a + b) 0 (ones 1000000))),
  Pair "retainData" (\() -> print (length (reverse (ones 10000000)))),
  Pair "masked" (\() -> maskAsyncExceptions# (\() -> print (length (reverse (ones 10000000)))))];

main () = case lookup (head (getArgs ())) jobs of { Just job -> job () };
STG
assert_success 'the program builds' "$REPRISE" build --rtsopts=all program.stg -o program

assert_stdout 'runtime options are removed from the arguments' \
  'a b' ./program +RTS -A1m -RTS echo a +RTS -F2 -RTS b +RTS -K1m
assert_stdout '--RTS ends the runtime options' 'a +RTS -x' ./program echo +RTS -A1m --RTS a +RTS -x
assert_stdout '-- ends the runtime options and stays in the arguments' '-- +RTS -x' ./program echo -- +RTS -x
assert_failure 'an unknown runtime option is rejected' 'program: -x: unknown option' ./program echo +RTS -x
assert_equal 'an unknown runtime option exits with 1 before main runs' "$status $(cat "$stdout")" '1 '
assert_failure 'an invalid size is rejected' '-A1mb: expected a size' ./program echo +RTS -A1mb
assert_failure '-DS is rejected without the debug runtime' 'needs the debug runtime' ./program echo +RTS -DS

run_command ./program fail +RTS --help
assert_equal '--help runs nothing' "$status $(cat "$stderr")" '0 '
assert_equal 'the manual lists the options of --help' "$(list_table_column Options 1)" \
  "$(awk -F '  +' '/^  -/ { print $2 }' "$stdout")"

run_command ./program twice +RTS -s
assert_equal 'the manual lists the counters of -s' \
  "$(list_table_column Statistics 2)" "$(sed -nE 's/^ *[0-9,]+ //p' "$stderr")"
assert_equal '-s counts captures and resumes' \
  "$(grep -E ' (captures|resumes)$' "$stderr" | xargs)" '1 captures 2 resumes'
assert_equal '-s ends with four times' "$(tail -n 4 "$stderr" | grep -cE '^ *[0-9]+\.[0-9]{3} s ')" 4
assert_stdout 'statistic# accepts every counter name in the manual' 'all known' ./program counters

run_command ./program deep +RTS '-sa file'
assert_equal '-sFILE writes nothing to stderr' "$status $(cat "$stderr")" '0 '
assert_success '-sFILE writes counts with thousands separators' \
  grep -E '^ *[0-9]{1,3}(,[0-9]{3}){2} bytes allocated' 'a file'
assert_failure 'a failing program still prints its statistics' 'minor collections' ./program fail +RTS -s
assert_failure 'a statistics file that cannot be created is reported' \
  'missing/file: No such file' ./program twice +RTS -smissing/file
assert_failure 'a statistics file that cannot be written is reported' 'No space left' ./program twice +RTS -s/dev/full

assert_failure 'exceeding -K is a stack overflow' 'stack overflow' ./program deep +RTS -K1m
assert_failure 'exceeding -M is a heap overflow' 'heap overflow' ./program retainData +RTS -M8m
run_command ./program masked +RTS -M8m
assert_equal 'a masked thread that keeps allocating beyond -M exits with 251' \
  "$status $(cat "$stderr")" '251 program: out of memory'
done_testing
