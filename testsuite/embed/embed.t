#!/bin/sh
# The C API, and `reprise build --library`.
# shellcheck disable=SC2016
. "$SOURCE/testsuite/embed/common.sh"

test_directory=$SOURCE/testsuite/embed
expected=$(cat "$test_directory/quiz.stdout")
check_quiz example "$BUILD"

sed -n '/^module Sums/,/^```/p' "$SOURCE/docs/c-api.md" | sed '$d' >Sums.stg
sed -n '/^#include <reprise/,/^```/p' "$SOURCE/docs/c-api.md" | sed '$d' >sums.c
assert_success "the manual's library builds" "$REPRISE" build --library Sums.stg -o sums.o
assert_success "the manual's host links" compile_host "$BUILD" sums.c sums.o -o sums
assert_stdout "the manual's host runs" 5050 ./sums

if compile_host "$BUILD" -x c++ -fsyntax-only /dev/null 2>/dev/null; then
  assert_success 'a C++ host builds' \
    compile_host "$BUILD" -Wall -Wextra -pedantic -Werror -x c++ "$quiz/host.c" -x none quiz.o -o quiz++
  assert_stdout 'a C++ host runs' "$expected" ./quiz++
else
  skip 'a C++ host builds and runs' 'the C compiler has no C++'
fi

assert_success 'an unchecked library builds' "$REPRISE" build --library --unchecked "$quiz/Quiz.stg" -o quiz.o
assert_success 'an unchecked library links into a shared object' \
  compile_host "$BUILD" -shared -fPIC "$quiz/host.c" quiz.o -o libquiz.so
# STG symbols are qualified by a module name and a dot, and generated ones contain a dollar sign.
stg_symbol_pattern='[.$]'
require_success nm --defined-only -j libquiz.so >all_symbols
require_success nm -D --defined-only -j libquiz.so >dynamic_symbols
assert_success 'the shared object contains STG code' grep '^Quiz\.' all_symbols
assert_no_match 'the shared object exports no STG symbol' "$stg_symbol_pattern" dynamic_symbols
assert_success 'an executable links against the shared object' compile_host "$BUILD" ./libquiz.so -o shared
assert_stdout 'the shared object runs' "$expected" ./shared

assert_success 'the guest builds' "$REPRISE" build --library "$test_directory/Guest.stg" -o guest.o
assert_success 'the API test builds' \
  compile_host "$BUILD" "$test_directory/api.c" guest.o "$BUILD/lib/reprise/libreprise-debug.a" -o api
assert_stdout 'the API test passes with default options' passed ./api
for mode in -A16k --collect-always '-ki1 -kc1' -N2 '-N8 -A64k'; do
  # shellcheck disable=SC2086
  assert_stdout "the API test passes with -DS $mode" passed ./api -DS $mode
done

assert_success 'the test of multiple hosts builds' compile_host "$BUILD" "$test_directory/hosts.c" guest.o -o hosts
# The emulator limits the address space without setting RLIMIT_AS.
is_emulated || assert_stdout 'hosts run concurrently' passed ./hosts threads
if is_sanitized || is_emulated; then
  skip 'a closed host leaks no memory or descriptor' 'the memory of a sanitizer or emulator would count'
else
  assert_stdout 'concurrent hosts share a limited address space' passed sh -c 'ulimit -v 7000000 && ./hosts threads'
  assert_stdout 'a closed host leaks no memory or descriptor' \
    passed env GLIBC_TUNABLES=glibc.malloc.tcache_count=0 ./hosts loop
fi

# A program and a host in it share the code of the constant `cell`, but not its value: Note [CAFs].
mkdir counter
cat >counter/Counter.stg <<'END'
module Counter;
cell = newMutVar# 0;
tick () = do { !n <- readMutVar# cell; writeMutVar# cell (n + 1); n };
END
cat >nested.stg <<'END'
import Counter;
foreign tickInHost () -> int64 = "tick_in_host";
main () = do { tick (); tick (); own <- tick (); hosted <- tickInHost (); print [own, I# hosted] };
END
cat >nested.c <<'END'
#include <reprise/embed.h>
extern const RpLibrary rp_library_Counter;
int64_t tick_in_host(void) {
  RpHost *host = rp_host_open(&rp_library_Counter, NULL, NULL);
  int64_t count = -1;
  rp_value_to_int(host, rp_host_perform(host, rp_host_lookup(host, "tick"), NULL, 0), &count);
  rp_host_close(host);
  return count;
}
END
require_success "$REPRISE" package counter -o counting
require_success "$REPRISE" build --library counter/Counter.stg -o counter.o
assert_stdout 'a program can be a host' '[2,0]' "$REPRISE" run --package=counting nested.c counter.o nested.stg

cat >comma.stg <<'END'
import Text.Read;
foreign setlocale (int32, addr) -> addr = "setlocale";
main () = if eqAddr# (setlocale 1# "comma"#) (nullAddr# ()) then error "no such LC_NUMERIC"
          else print (map parseDouble ["1.5", "1,5"]);
END
printf '<code_set_name> COMMA\nCHARMAP\n<U002C> \\x2c\nEND CHARMAP\n' >charmap
printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n' >numeric
localedef --quiet -c -f ./charmap -i ./numeric ./comma
if is_sanitized; then
  skip "the host's locale does not change numbers" 'setlocale leaks its search path'
else
  assert_success 'a program with a locale builds' "$REPRISE" build comma.stg -o parses
  assert_stdout "the host's locale does not change numbers" '[Just 1.5,Nothing]' env LOCPATH="$PWD" ./parses
fi

mkdir source
echo 'module Extra; one = 1;' >source/Extra.stg
echo 'module Uses; import Extra; two = one + one;' >Uses.stg
require_success "$REPRISE" package source -o extra
assert_failure 'a library rejects a package that is not position-independent' --pic \
  "$REPRISE" build --library --package=extra Uses.stg -o uses.o
require_success "$REPRISE" package source -o extra --pic
assert_success 'a library accepts a package that was built with --pic' \
  "$REPRISE" build --library --package=extra Uses.stg -o uses.o
assert_failure 'a library cannot be run' --library "$REPRISE" run --library Uses.stg
assert_failure '--library rejects linker options' 'with the host' "$REPRISE" build --library Uses.stg -lz -o x.o
done_testing
