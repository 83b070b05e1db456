#!/bin/sh
# Every primop is executed by a program under testsuite/programs.
#
# An imported name hides the primop of the same name. So a copy of each program imports the generated
# module TracedPrimops, whose functions log their name and then call the primop. The log of a program
# counts only if the copy still passes its test.
. "$SOURCE/testsuite/harness/tap.sh"

export LC_ALL=C
require_success "$BUILD/obj/stg/tools/primop-reference" >reference.md
require_success "$BUILD/obj/stg/tools/primop-reference" --names >names
mkdir modules
require_success awk -f "$SOURCE/testsuite/harness/trace_primops.awk" reference.md >wrapped
# tagToEnum# is syntax: the front end expands it to a `case`, and no function can wrap it.
grep -vx 'tagToEnum#' names | sort >unexecuted
assert_equal 'every primop in the table has a wrapper' "$(sort wrapped)" "$(cat unexecuted)"

cat >trace.c <<'END'
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
void log_primop(int index, const char *name) {
  static char is_logged[1 << 16];
  if (is_logged[index])
    return;
  is_logged[index] = 1;
  int saved_errno = errno;
  FILE *log = fopen(getenv("PRIMOP_LOG"), "a");
  if (!log || fprintf(log, "%s\n", name) < 0 || fclose(log) != 0)
    abort();
  errno = saved_errno;
}
END
# shellcheck disable=SC2046 # a list of words
require_success $(get_config_value CC) -c trace.c

# add_import FILE: imports TracedPrimops after the module header, if any. Line numbers do not change.
add_import() {
  perl -0777 -pi -e 's/\A(?:\xef\xbb\xbf)?(?:\s|--.*|\{-.*-\})*+(?:module[^;]*;)?\K/import TracedPrimops; /' "$1"
}

# trace_program FILE: prints the primops that the program executes, if it passes its test at -O0.
trace_program() {
  : >log
  PRIMOP_LOG=$PWD/log WAYS=O0 EXTRA_FLAGS="-i $PWD/modules $PWD/trace.o" \
    sh "$SOURCE/testsuite/harness/program.sh" "$PWD/$1" "$PWD/${1%.stg}" >results 2>&1
  if grep -q '^ok 2' results; then sort -u log; else echo "$1" >>ignored; fi
}

# names_unexecuted_primop FILE
names_unexecuted_primop() {
  grep -oE "[[:alnum:]_']+#+|[-!\$%&*+./:<=>?^|~][-!\$%&*+./:<=>?^|~#]*" "$1" | grep -qxFf unexecuted
}

mkdir control
echo 'main () = if null (getArgs ()) then print (I# (2# +# 3#)) else print (I# (2# *# 3#));' >control/branch.stg
echo 5 >control/branch.stdout
add_import control/branch.stg
assert_equal 'the trace omits a primop in a branch that is not taken' "$(trace_program control/branch.stg)" '+#'

# The link keeps the relative paths in `-- flags:` directives valid.
mkdir testsuite
cp -R "$SOURCE/testsuite/programs" testsuite
ln -s "$SOURCE/testsuite/bench" testsuite
find testsuite/programs -name '*.stg' | sort >files
while read -r file; do require_success add_import "$file"; done <files

# The programs that are dedicated to primops come first, so that most others need not run.
: >ignored
for file in testsuite/programs/primops/*.stg testsuite/programs/data/*.stg $(grep -vE '/(primops|data)/' files); do
  if [ -f "${file%.stg}.stdout" ] && names_unexecuted_primop "$file"; then
    trace_program "$file" | comm -13 - unexecuted >remaining
    mv remaining unexecuted
  fi
done
assert_no_output 'every primop is executed by a test program' cat unexecuted ||
  sed 's/^/# ignored, because its instrumented copy fails: /' ignored >&2
done_testing
