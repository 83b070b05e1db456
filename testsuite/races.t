#!/bin/sh
# Several hosts, and programs on several capabilities, with the runtime and all STG code built for ThreadSanitizer.
. "$SOURCE/testsuite/harness/tap.sh"

[ -n "${SLOW_TESTS-}" ] || skip_all 'builds the runtime again; set SLOW_TESTS=1'
! is_sanitized || skip_all 'the tree has other sanitizers'
export REPRISE_CACHE="$PWD/cache"
REPRISE_CC="$(get_config_value CLANG) -fsanitize=thread"

# ThreadSanitizer needs the usual layout of memory, which some kernels randomise away.
echo 'int main(void) { return 0; }' >empty.c
{ $REPRISE_CC empty.c -o empty && setarch -R ./empty; } >/dev/null 2>&1 ||
  skip_all 'ThreadSanitizer does not work here'

export REPRISE_CC
c_flags="-std=gnu23 -D_GNU_SOURCE -O1 -g -fno-strict-aliasing -ffunction-sections -fdata-sections"

build_runtime() {
  find "$SOURCE/rts" "$SOURCE/primops" "$SOURCE/stg/lib/cbits" -name '*.c' | sort >sources
  object_count=0
  while read -r c_file; do
    object_count=$((object_count + 1))
    # shellcheck disable=SC2046,SC2086 # lists of words
    $REPRISE_CC $c_flags -I"$BUILD/include" -iquote "$SOURCE" $(pkg-config --cflags gmp libffi) \
      -c "$c_file" -o "runtime$object_count.o" || return
  done <sources
  ar rcs runtime.a runtime*.o
}

build_hosts() {
  # shellcheck disable=SC2046,SC2086 # lists of words
  "$REPRISE" build --backend=c --library --no-std -i "$SOURCE/stg/lib" "$SOURCE/testsuite/embed/Guest.stg" -o guest.o &&
    $REPRISE_CC $c_flags -I"$BUILD/include" -iquote "$SOURCE" -Wl,--gc-sections "$SOURCE/testsuite/embed/hosts.c" \
      guest.o runtime.a $(pkg-config --libs gmp libffi) -lm -o hosts
}

# Usage: build_program STEM
# The archive precedes the installed runtime in the link, so it supplies every symbol.
build_program() {
  set -- "$1.stg" "$1.c"
  [ -f "$2" ] || set -- "$1"
  "$REPRISE" build --backend=c -O1 --no-std -i "$SOURCE/stg/lib" -i "$SOURCE/testsuite/programs/threads" "$@" runtime.a -o program
}

require_success build_runtime
assert_success 'the hosts build' build_hosts
for round in 1 2 3; do
  assert_stdout "ThreadSanitizer finds no race between hosts in round $round" passed setarch -R ./hosts threads
done

for file in "$SOURCE"/testsuite/programs/parallel/[a-z]*.stg; do
  stem=${file%.stg}
  assert_success "${stem##*/} builds" build_program "$stem" || continue
  for options in -N2 '-N4 -A64k'; do
    # shellcheck disable=SC2046,SC2086 # lists of words
    run_command setarch -R ./program +RTS $options $(sed -n 's/^-- rts://p' "$file")
    assert_equal "ThreadSanitizer finds no race in ${stem##*/} with $options" \
      "$(cat "$stdout" "$stderr")" "$(cat "$stem.stdout")"
  done
done
done_testing
