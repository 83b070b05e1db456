# shellcheck shell=sh
# shellcheck disable=SC2016 # the queries are Perl
# `reprise profile`: arguments and streams, program termination, and its reports.
. "$SOURCE/testsuite/command/common.sh"
. "$SOURCE/testsuite/profile/common.sh"

printf '\357\273\277' >'my program.stg'
sed 's/$/\r/' >>'my program.stg' <<'STG'
import System.Exit;
import System.IO;
foreign cExit (int32) -> void = "exit";

`a;b` () = do { x <- shift# (\k () -> do { applyContinuation# k 1; applyContinuation# k 2 }); x + 1 };
spin n = do { reset# `a;b`; if n == 100000 then do { putStrLn "ready"; hFlush stdout } else Unit; spin (n + 1) };
main () = do {
  reset# `a;b`;
  job : rest <- getArgs ();
  if job == "echo" then do { line <- getLine (); putStrLn (unwords (line : rest)); exitWith 7 }
  else if job == "spin" then spin 0
  else if job == "exit" then cExit 9#
  else error "it broke"
};
STG

echo input >input
flags='--folded folded'
run_profiler 'my program.stg' echo --json +RTS -A2m -RTS 'two words' <input
assert_equal 'input, arguments, output and the exit code pass through' \
  "$(cat "$stdout") $status" 'input --json two words 7'
assert_success 'the table goes to standard error' \
  grep -E '^ +1 +0 +0 +1 .* my program.stg:5:22 shift# in a;b$' "$stderr"
assert_success 'a count of 1 has a singular noun' grep -F ': 1 capture, 2 resumes, ' "$stderr"
assert_equal 'the JSON has its format, version and program name' \
  "$(query_profile '@$p{qw(format version program)}')" 'reprise-profile 2 my program.stg'
assert_equal 'a site has its source line' "$(get_site_members 0 source)" "$(sed -n '5s/\r//p' 'my program.stg')"
assert_equal 'folded stacks escape the separator in a function name' \
  "$(cat folded)" "a:b;my program.stg:5:22 $(get_site_members 0 words_copied)"
members=$(query_profile 'keys %$p, keys %{$s[0]}, keys %{$p->{seconds}}')
assert_not_empty 'the JSON has members' "$members"
list_undocumented_members() {
  for member in $members; do
    grep -qF "\`$member\`" "$SOURCE/docs/profiling.md" || echo "$member"
  done
}
assert_no_output 'every JSON member is documented' list_undocumented_members
cp profile.json before.json
flags=

run_profiler 'my program.stg' fail
assert_equal 'a profile is written after an uncaught exception' \
  "$status $(get_site_members 0 captures) $(grep -c 'it broke' "$stderr")" '1 1 1'
run_profiler 'my program.stg' exit
assert_equal 'a profile is written after a call of exit in C' "$status $(get_site_members 0 captures)" '9 1'

# profile_until_signal SIGNAL SIGN: sends SIGNAL to the command, or to its process group if SIGN is -.
profile_until_signal() {
  rm -f profile.json spin_output
  perl -e '$SIG{INT} = "DEFAULT"; setpgrp; exec @ARGV' \
    "$REPRISE" profile --json profile.json 'my program.stg' -- spin >spin_output 2>"$stderr" &
  wait_until grep -qs ready spin_output
  [ "$1" = INT ] || wait_until sh -c 'ls tmp/*/record' >/dev/null 2>&1
  kill -s "$1" -- "$2$!"
  wait $! 2>/dev/null
  echo "$? $(query_profile '$s[0]{captures} > 100, $p->{complete} ? "complete" : "partial"')"
}
assert_equal 'SIGINT to the process group leaves a complete profile' "$(profile_until_signal INT -)" '1 1 complete'
assert_equal 'SIGINT to the command alone leaves a complete profile' "$(profile_until_signal INT '')" '1 1 complete'
assert_equal 'a program that is killed leaves its last profile' "$(profile_until_signal TERM '')" '143 1 partial'
assert_success 'no temporary file is left' wait_until is_empty_directory tmp

assert_failure 'program arguments without -- are rejected' \
  "the program's arguments go after --" "$REPRISE" profile 'my program.stg' echo
assert_failure 'a report may not overwrite the source' \
  'would overwrite' "$REPRISE" profile 'my program.stg' --html 'my program.stg'
assert_failure '--json is rejected for another command' 'does not take' "$REPRISE" run --json out 'my program.stg'
assert_failure 'a report that cannot be written is reported' 'cannot write' \
  "$REPRISE" profile 'my program.stg' --json input/json --folded kept -- fail
assert_success 'a failed report does not prevent the other reports' test -s kept
mkfifo fifo
run_command "$REPRISE" profile 'my program.stg' -- exit +RTS --record=fifo
assert_success 'a record does not replace a file that is not regular' test -p fifo

# ---- Comparing

sed -i '1s/$/\n/; s/applyContinuation# k 1; //' 'my program.stg'
flags=--no-opt=tail-resume
run_profiler 'my program.stg' fail
run_command "$REPRISE" profile --compare before.json profile.json
assert_success 'a comparison has the totals' grep -E '^ +2 +1 +-50.0% +resumes$' "$stdout"
assert_success 'a comparison matches a site that has moved' \
  grep -F 'my program.stg:6:22 shift# in a;b (was my program.stg:5:22)' "$stdout"

# assert_profile_rejected NAME MESSAGE SED-SCRIPT
assert_profile_rejected() {
  sed "$3" before.json >bad.json
  assert_failure "$1" "cannot read bad.json: $2" "$REPRISE" profile --compare before.json bad.json
}
assert_profile_rejected '--compare rejects an empty file' 'it is not JSON: line 1' d
assert_profile_rejected '--compare rejects a truncated file' 'it is not JSON: line 21' 20q
assert_profile_rejected '--compare rejects JSON of another format' 'it is not a profile' 's/reprise-profile/other/'
assert_profile_rejected '--compare rejects a later version' 'its version is 3' 's/"version": 2/"version": 3/'
assert_profile_rejected '--compare rejects a site without a location' \
  'sites[0].location is not a string' 's/"location"/"place"/'
assert_profile_rejected '--compare rejects a negative count' 'sites[0].resumes is not a count' 's/"resumes": /&-/'
assert_failure '--compare reports a missing file' 'missing.json' "$REPRISE" profile --compare missing.json before.json
assert_failure '--compare rejects a single file' 'needs two profiles' "$REPRISE" profile --compare before.json
done_testing
