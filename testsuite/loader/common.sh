# shellcheck shell=sh
# Running REPLs on transcripts.
. "$SOURCE/testsuite/embed/common.sh"

list_backends | grep -q x86-64 || skip_all 'loading code needs the x86-64 back end'
mkdir temporary
export TMPDIR="$PWD/temporary" XDG_STATE_HOME="$PWD/state"

# A transcript has a prompt before each line of input, and its other lines are the output without backtraces.
# check_transcript FILE COMMAND...
check_transcript() {
  grep -v '^[a-z]*>\( \|$\)' "$1" >expected
  sed -n 's/^[a-z]*>\( \|$\)//p' "$1" >input
  shift
  timeout "${TEST_TIMEOUT:-120}" "$@" <input >output 2>&1
  [ $? -le 1 ] && [ -s expected ] && grep -v '^  in \|^  (the last ' output | diff -u expected -
}

# extract_blocks LANGUAGE PAGE
extract_blocks() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$SOURCE/docs/$2" | grep -v '^```'
}

# wait_for_text TEXT FILE
wait_for_text() {
  for _ in $(seq 1200); do
    grep -qsF -- "$1" "$2" && return
    sleep 0.05
  done
  return 1
}
