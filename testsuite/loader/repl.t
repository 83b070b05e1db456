#!/bin/sh
# `reprise repl` with piped input.
. "$SOURCE/testsuite/loader/common.sh"

extract_blocks repl loading.md >manual.transcript
for transcript in manual.transcript "$SOURCE"/testsuite/loader/*.transcript; do
  name=$(basename "$transcript" .transcript)
  assert_success "the transcript $name is reproduced" check_transcript "$transcript" "$REPRISE" repl
  for options in -A16k --collect-always '-ki1 -kc1'; do
    assert_success "the transcript $name is reproduced with the debug runtime and $options" \
      check_transcript "$transcript" "$REPRISE" repl --debug --with-rtsopts="-DS $options"
  done
done

# run_lines TEXT [OPTIONS...], where TEXT is a format for printf.
cat >run_lines <<'END'
#!/bin/sh
text=$1
shift
printf "$text" | "$REPRISE" repl "$@"
END
chmod +x run_lines

assert_stdout 'a byte order mark, CRLF, CR, tabs and a missing final newline are accepted' '3
#1 Just 2' ./run_lines '\357\273\277:{\r\nf\tx =\r\n\tx + 1\r\n:}\r\n\r\n\tf 2\r\t:i\tJust 2\r\n:quit'
assert_stdout 'a last line without a newline is evaluated' 3 ./run_lines '1 + 2'
assert_failure 'an error makes the exit code 1' '<stdin>:1:4: error: expected an expression' ./run_lines '1 +\n2\n'
assert_failure 'an empty let is reported' '<stdin>:1:4: error: expected' ./run_lines 'let'
assert_failure 'invalid UTF-8 is reported' '<stdin>:2:2: error:' ./run_lines '1\n"\377"\n'
assert_failure 'an unterminated block is reported' '<stdin>:2:1: error: this :{ has no :}' ./run_lines '1\n:{\nx = 1\n'
run_command ./run_lines 'import System.Exit\nexitWith 7\n1\n'
assert_equal 'exitWith ends the session' "$status $(cat "$stdout")" '7 '
assert_failure '--unchecked is rejected' 'needs the x86-64 back end, the run-time checks' ./run_lines 1 --unchecked
assert_failure 'serve is not for direct use' "try 'repl'" "$REPRISE" serve </dev/null

run_command ./run_lines 'big = range 1 100000000\nlength big\nbig = 1\nbig + 1\n' --with-rtsopts=-M32m
assert_equal 'the session continues after a heap overflow' "$(cat "$stderr" "$stdout")" '<stdin>:2:1: error: heap overflow
2'
assert_stdout 'a replaced binding is freed' 1 ./run_lines \
  "$(seq 40 | sed 's/.*/bytes <- newByteArray# 4000000#/')\n1" --with-rtsopts=-M32m

# shellcheck disable=SC2016
special_path='a "b" $(c) `d` λ.stg'
echo 'answer = 42;' >"$special_path"
assert_stdout 'the file on the command line is loaded' 42 ./run_lines answer "$special_path"
echo 'long triple(long n) { static long calls; return 3 * n + calls++; }' >triple.c
require_success compile_host "$BUILD" -shared -fPIC triple.c -o libtriple.so
for options in triple.c libtriple.so '-L. -ltriple'; do
  # shellcheck disable=SC2086
  assert_stdout "a C function is called from $options" 7# \
    ./run_lines 'foreign triple (int64) -> int64 = "triple"\n_ <- triple 1#\ntriple 2#' $options
done

# Refers to the first export of each module, so that the module is linked.
(cd "$BUILD/lib/reprise/packages/std" && grep -r -m1 '^F' --include='*.sti' .) |
  sed 's,^\./\(.*\)\.sti:.*\t\(.*\),\1 \2,; s,/\(.* \),.\1,; s,/\(.* \),.\1,' |
  awk '{ print "import qualified " $1 "\nf <- " $1 ".`" $2 "`" } END { print NR " > 30" }' >library
assert_stdout 'every module of the standard library can be loaded' True "$REPRISE" repl <library

# A cost that grew with the session would come from mappings, descriptors or the size of each input's module.
line_count=200
[ -z "${SLOW_TESTS:-}" ] || line_count=10000
count_mappings='do { text <- readFile "/proc/self/maps"; length (lines text) }'
{
  printf 'import System.IO\nf0 = 0\n%s\n' "$count_mappings"
  seq $line_count | awk '{ print "f" $1 " = f" $1 - 1 " + 1" }'
  printf 'f%d\n%s\n' $line_count "$count_mappings"
} >long
# shellcheck disable=SC2016
run_command sh -c 'ulimit -n 32 && "$REPRISE" repl <long'
assert_equal 'a long session needs no more descriptors' "$(sed -n 2p "$stdout")" $line_count
assert_success 'a long session needs no more mappings' \
  test "$(sed -n 3p "$stdout")" -le $(($(sed -n 1p "$stdout") + 4))

assert_no_output 'no temporary file is left' ls -A temporary
done_testing
