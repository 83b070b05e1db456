#!/bin/sh
# `make install` and `make uninstall`, from the tree under test.
. "$SOURCE/testsuite/install/installed.sh"

run_staged_make() {
  make -C "$BUILD" -o all "$1" DESTDIR="$PWD/the stage" prefix=/opt/rp
}

prefix="$PWD/the stage/opt/rp"
mkdir -p "$prefix/bin"
touch "$prefix/bin/other"
assert_success 'make install succeeds' run_staged_make install
assert_no_output 'the installed tree has no symbolic link' find "$prefix" -type l
assert_no_output 'every installed file is world-readable' find "$prefix"/*/reprise ! -perm -o+r
assert_no_output 'the installed manual has every page' diff -r -x '*.in' "$SOURCE/docs" "$prefix/share/doc/reprise/docs"
if command -v groff >/dev/null; then
  assert_no_output 'the man page is well formed' groff -man -Tutf8 -ww -z "$prefix/share/man/man1/reprise.1"
fi

mv "$prefix" moved
check_installed moved "$PWD/moved"
run_command moved/bin/reprise run -v -O0 moved/share/doc/reprise/examples/choose.stg
assert_success 'the moved tree logs the commands of a build' test "$status" = 0 -a -s "$stderr"
sed "s|^$(get_config_value CC)||" "$stderr" >commands
assert_equal 'the moved tree uses no source or build path, except for the C compiler' \
  "$(grep -cF -e "$SOURCE" -e "$BUILD" commands)" 0
if [ "$(get_config_value WITH_GHC)" = yes ]; then
  assert_stdout 'the moved tree runs Haskell' '[2,3]' moved/bin/reprise run moved/share/doc/reprise/examples/Choose.hs
  assert_stdout 'the moved ghc-pkg prints no warning' reprise \
    sh -c 'moved/lib/reprise/ghc/bin/ghc-pkg --global field reprise name --simple-output 2>&1'
fi
mv moved "$prefix"

echo include/reprise/old.h >>"$prefix/lib/reprise/installed-files"
touch "$prefix/include/reprise/old.h"
assert_success 'make install succeeds over an older version' run_staged_make install
assert_success 'make install removes the files of the old version' test ! -e "$prefix/include/reprise/old.h"

assert_success 'make uninstall succeeds' run_staged_make uninstall
assert_equal 'make uninstall leaves only the files of other packages' \
  "$(cd "$prefix" && find . -type f -o -name 'reprise*')" ./bin/other
done_testing
