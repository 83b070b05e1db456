#!/bin/sh
# Arguments, streams, exit codes and paths in `reprise run` and `reprise build`.
. "$SOURCE/testsuite/command/common.sh"

write_file echo.stg 'import System.Exit;' 'main () = do {' \
  '  arguments <- getArgs (); putStrLn (unwords arguments);' \
  '  line <- getLine (); putStrLn line; exitWith 7 };'
write_file input typed
write_file expected '-O0 --help two words' typed
run_command "$REPRISE" run echo.stg -O0 --help +RTS -A1m -RTS 'two words' <input
assert_last_run 'arguments, input and the exit code pass through' 7 expected /dev/null

special_path="a b/\$(x) 'é\"*?"
write_greeter "$special_path" odd
assert_stdout 'a source path may contain special characters' odd "$REPRISE" run "$special_path/main.stg"
mkdir "$special_path-tmp"
run_command env TMPDIR="$special_path-tmp" REPRISE_CACHE="$special_path-cache" "$REPRISE" build "$special_path/main.stg" -o "$special_path-out/p q"
assert_stdout 'the output, cache and temporary paths may contain special characters' odd "./$special_path-out/p q"
assert_equal 'a build writes no file in the source directory' "$(find "$special_path" -type f | wc -l)" 2

write_greeter . hello
cp main.stg ./-dash.stg
assert_stdout 'a file name after -- may start with a dash' hello "$REPRISE" run -- -dash.stg
assert_stdout 'the source may come from a pipe' hello sh -c "cat main.stg | \"\$REPRISE\" run -i . /dev/stdin"
ln -s "$REPRISE" linked
assert_stdout 'the command works through a link' hello ./linked run main.stg
assert_stdout 'a program runs with --debug' hello "$REPRISE" run --debug main.stg

write_file program 'an old file'
run_command "$REPRISE" build main.stg -o program
assert_stdout 'a build replaces an output file that was not executable' hello ./program
write_file bad.stg 'main () = nothing;'
assert_failure 'an error in the source fails the build' 'bad.stg:1:11' "$REPRISE" build bad.stg -o program
assert_stdout 'a failed build preserves the old output file' hello ./program
for input in main.stg Greeting.stg; do
  assert_failure "$input is not overwritten" 'overwrite the input' "$REPRISE" build main.stg -o "./$input"
done
mkfifo pipe
assert_failure 'a special file is not overwritten' 'not a regular file' "$REPRISE" build main.stg -o pipe
assert_failure 'an unwritable output path is reported' 'cannot write input/x' "$REPRISE" build main.stg -o input/x

write_file foreign.stg 'foreign answer () -> int32 = "answer";' 'main () = print (I# (answer ()));'
write_file answer.c '#include "answer.h"' 'int answer(void) { return BASE + MORE; }'
write_file headers/answer.h '#define BASE 40'
assert_stdout 'a C file is compiled and linked' 42 "$REPRISE" run answer.c -I headers -DMORE=2 foreign.stg
write_file headers/answer.h '#define BASE 50'
assert_stdout 'a C file is recompiled when its header changes' \
  52 "$REPRISE" run answer.c -I headers -DMORE=2 foreign.stg
for addend in 3 4; do
  $(get_config_value CC) -c answer.c -I headers -DMORE=$addend && ar rc libanswer.a answer.o
  assert_stdout "version $addend of a static library is linked" 5$addend "$REPRISE" run -L. -lanswer foreign.stg
done
assert_stdout 'an object file is linked' 54 "$REPRISE" run answer.o foreign.stg
assert_failure 'a missing C function is named' answer "$REPRISE" run foreign.stg
assert_failure 'an error in a C file fails the build' 'failed to compile answer.c' "$REPRISE" run answer.c foreign.stg

assert_success 'no temporary file is left' is_empty_directory tmp
done_testing
