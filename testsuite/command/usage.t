#!/bin/sh
# Help, and invalid command lines.
. "$SOURCE/testsuite/command/common.sh"

write_greeter . hello

run_command "$REPRISE" --version
assert_success '--version prints the version' grep -qE '^reprise [0-9]+\.[0-9]+\.[0-9]+$' "$stdout"
require_success "$REPRISE" --help >help
assert_stdout 'a subcommand has --help too' "$(cat help)" "$REPRISE" build --help

grep -oE ' --?[a-zA-Z][-a-z0-9]*|^  [a-z]+' help | sort -u >words
assert_success '--help lists commands and options' test -s words
sed 's/\\f[BIR]//g; s/\\-/-/g' "$BUILD/share/man/man1/reprise.1" >page
list_undocumented_words() {
  while read -r word; do grep -qF -- "$word" "$1" || echo "$word"; done <words
}
for manual in page "$SOURCE/docs/command.md"; do
  assert_no_output "${manual##*/} has every command and option" list_undocumented_words "$manual"
done

assert_failure 'a missing command prints the usage' 'Usage:' "$REPRISE"
assert_failure 'an unknown command is rejected' 'unknown command frob' "$REPRISE" frob
assert_equal 'a usage error exits with 2' "$status" 2
assert_failure 'an unknown option is rejected' 'unknown option --frob' "$REPRISE" check main.stg --frob
assert_failure 'an unknown optimisation level is rejected' 'unknown option -O9' "$REPRISE" check -O9 main.stg
assert_failure 'a missing input argument is rejected' "'run' needs an input" "$REPRISE" run
assert_failure 'two inputs are rejected' 'two inputs' "$REPRISE" check main.stg Greeting.stg
assert_failure 'build without -o is rejected' 'needs -o' "$REPRISE" build main.stg
assert_failure 'an option without its value is rejected' '-o needs a value' "$REPRISE" build main.stg -o
assert_failure 'an option of another command is rejected' "'check' does not take -o" "$REPRISE" check main.stg -o x
assert_failure 'an unknown pass is rejected' '--no-opt needs one of' "$REPRISE" check main.stg --no-opt=frob
assert_failure 'an invalid job count is rejected' '-j needs a number' "$REPRISE" check main.stg -j0
assert_failure 'an invalid cache size is rejected' \
  'REPRISE_CACHE_MB' env REPRISE_CACHE_MB=lots "$REPRISE" check main.stg
assert_failure 'a missing input file is reported' 'cannot read none.stg' "$REPRISE" run none.stg
assert_equal 'a failed build exits with 1' "$status" 1
assert_failure 'a directory as input is rejected' 'not a file' "$REPRISE" run tmp
truncate -s 257M huge.stg
assert_failure 'an input over 256 MB is rejected' 'the limit is 256 MB' "$REPRISE" check huge.stg

if [ "$(get_config_value WITH_GHC)" = no ]; then
  write_file Main.hs 'main = return ()'
  assert_failure 'Haskell input without the front end names the configure option' \
    'mk/bootstrap --with-ghc' "$REPRISE" run Main.hs
fi

assert_failure 'dump lists its stages' 'parse, normalise' "$REPRISE" dump main.stg
stages=$(sed -n 's/,//g; s/.*one of: //p' "$stderr")
assert_not_empty 'the list of stages can be parsed' "$stages"
for stage in $stages; do
  run_command "$REPRISE" dump main.stg --stage="$stage"
  assert_success "dump --stage=$stage prints the module" grep -q greeting "$stdout"
done
"$REPRISE" dump main.stg --stage=c >/dev/full 2>"$stderr"
assert_equal 'a full disk fails a dump' $? 1
done_testing
