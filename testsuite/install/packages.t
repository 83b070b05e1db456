#!/bin/sh
# mk/install-packages, with mocks of Debian's tools.
. "$SOURCE/testsuite/harness/tap.sh"

mkdir bin installed
cat >bin/dpkg-query <<'END'
#!/bin/sh
[ -e "installed/$4" ] && echo installed
END
cat >bin/apt-get <<'END'
#!/bin/sh
echo "apt-get $*"
case $* in *unknown*) exit 100 ;; update*) exit 0 ;; esac
shift 3
cd installed && touch "$@"
END
printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
chmod +x bin/*
PATH=$PWD/bin:$PATH

touch installed/old
printf '%s\n' '# a comment' old new >list
run_command "$SOURCE/mk/install-packages" list
assert_equal 'an installation succeeds and writes nothing to stdout' "$status $(cat "$stdout")" '0 '
assert_success 'the message names only the missing packages' grep -qx 'Installing missing packages: new' "$stderr"
run_command "$SOURCE/mk/install-packages" list
assert_last_run 'nothing is printed when no package is missing' 0 /dev/null /dev/null

printf '%s\n' unknown newer >other
assert_failure 'a package that cannot be installed is reported' \
  'apt-get install unknown' "$SOURCE/mk/install-packages" list other
assert_success 'an unavailable package does not block the others' test -e installed/newer
done_testing
