# shellcheck shell=sh
# Checks that apply to any installed tree.
. "$SOURCE/testsuite/embed/common.sh"

! is_emulated || skip_all 'the command cannot find its tree from inside a launcher'
export REPRISE_CACHE="$PWD/cache"

# check_installed LABEL PREFIX
check_installed() {
  example=$2/share/doc/reprise/examples/choose.stg
  assert_stdout "$1: reprise run works" '[2,3]' "$2/bin/reprise" run "$example"
  assert_stdout "$1: the unchecked library and the debug runtime work" \
    '[2,3]' "$2/bin/reprise" run --unchecked --debug "$example"
  check_quiz "$1" "$2"
}
