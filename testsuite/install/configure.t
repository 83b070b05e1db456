#!/bin/sh
# configure rejects a C compiler that is too old.
. "$SOURCE/testsuite/harness/tap.sh"

[ ! -e "$SOURCE/config.status" ] || skip_all 'the source directory is configured in place'
ln -s "$SOURCE" source
for version in '-D__GNUC__=15 -D__clang_major__=0' '-D__GNUC__=4 -D__clang_major__=21'; do
  # The system headers need the real version, so the programs that configure runs keep it.
  cat >mock-cc <<END
#!/bin/sh
case " \$* " in *" -c "*) set -- -w -U__GNUC__ -U__clang_major__ $version "\$@" ;; esac
exec $(get_config_value CC) "\$@"
END
  chmod +x mock-cc
  assert_failure "configure rejects a compiler with $version" \
    'Reprise needs GCC 16 or later' source/configure CC=./mock-cc
done
assert_success 'a failed configure writes no Makefile' test ! -e Makefile
done_testing
