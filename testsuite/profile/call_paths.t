# shellcheck shell=sh
# shellcheck disable=SC2016 # the queries are Perl
# Captures are attributed to their callers in any module layout, and resumes to their own lines.
. "$SOURCE/testsuite/harness/tap.sh"
. "$SOURCE/testsuite/profile/common.sh"

mkdir one_module two_modules
cat >operations <<'STG'
effect = newEffect ();
ask x = perform effect x;
STG
cat >program <<'STG'
deep n = if n == 0 then ask 1 else do { !r <- deep (n - 1); r + 1 };
fork n = do { !x <- ask 2; x + n };
single k = resume k 0;
twice k = do { !a <- resume k 0;
  !b <- resume k 1; a + b };
run m = handle effect m (\x -> x) (\q k -> if q == 1 then single k else twice k);
main () = do { forEach (range 1 10) (\i -> run (\() -> deep (5000 + i))); x <- run (\() -> fork 1); print x };
STG
{ echo 'import Control.Effect;' && cat program operations; } >one_module/Main.stg
{ echo 'import Control.Effect; import Operations;' && cat program; } >two_modules/Main.stg
{ echo 'module Operations; import Control.Effect;' && cat operations; } >two_modules/Operations.stg

for layout in one_module two_modules; do
  for flags in -O0 -O2; do
    for stress in -A1m '-A16k -ki1 -kc1k'; do
      configuration="$layout $flags $stress"
      # shellcheck disable=SC2086 # a list of words
      run_profiler $layout/Main.stg +RTS $stress
      assert_equal "each caller has its own site: $configuration" "$(list_call_paths 'deep|fork')" 'deep:10 fork:1'
      assert_equal "each resume is at its line: $configuration" \
        "$(query_profile 'map { join ",", sort map { "$_->{line}:$_->{resumes}" } @{$_->{resume_sites}} } @s')" \
        '4:10 5:1,6:1'
      assert_success "the advice names the resume: $configuration" \
        grep -E "always resumed once: a one-shot resume at $layout/Main.stg:4:[0-9]+ would save" "$stderr"
    done
  done
done
assert_success 'the text report lists resume sites' grep -E '^ +10 +0 +two_modules/Main.stg:4:[0-9]+ .* in single$' "$stderr"

cat >primops.stg <<'STG'
grab !t handler = control0# t handler;
main () = do {
  t <- newPromptTag# ();
  forEach [
    \k () -> k (\() -> 1) (),
    \k () -> applyContinuationOneShot# k 1,
    \k () -> catch# (\() -> discontinue# k Unit) (\_ () -> 0)
  ] (\handler -> prompt# t (\() -> do { x <- grab t handler; x + 1 }))
};
STG
flags=-O0
run_profiler primops.stg
assert_equal 'a call of a continuation, a one-shot resume and discontinue# are resume sites' \
  "$(query_profile 'sort map { "$_->{line}:$_->{resumes}:$_->{one_shot_resumes}" } @{$p->{resume_sites}}')" \
  '5:1:0 6:1:1 7:1:1'

# version1.json is the profile of examples/ledger.stg that commit 72e0f29 wrote.
cp "$SOURCE/examples/ledger.stg" .
flags=
run_profiler ledger.stg
assert_no_match 'no row is called (thaw)' '\(thaw\)' "$stderr"
assert_equal 'the old profile has version 1' "$(grep -c '"version": 1' "$SOURCE/testsuite/profile/version1.json")" 1
run_command "$REPRISE" profile --compare "$SOURCE/testsuite/profile/version1.json" profile.json
assert_success 'a version 1 profile is compared site by site' grep -E '^ +3 +3 .* ledger.stg:8:9 .* in balance$' "$stdout"
done_testing
