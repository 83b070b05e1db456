# shellcheck shell=sh
. "$SOURCE/testsuite/harness/tap.sh"

# build_program NAME: builds NAME.stg of this directory.
build_program() {
  assert_success "$1 builds" "$REPRISE" build -O0 --rtsopts=all -i "$SOURCE/testsuite/programs/threads" \
    "$SOURCE/testsuite/os/$1.stg" "$SOURCE/testsuite/os/system.c" -o "$1"
}
