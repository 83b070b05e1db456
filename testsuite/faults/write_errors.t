#!/bin/sh
# A full disk, a closed pipe, a tool that fails silently, and concurrent builds.
# shellcheck disable=SC2016
. "$SOURCE/testsuite/command/common.sh"

write_greeter . old
require_success "$REPRISE" build main.stg -o out/program
write_greeter . new

# ---- Full disks and file size limits

assert_success 'a build without a file size limit fills the cache' "$REPRISE" build --rtsopts=all main.stg -o whole
assert_failure 'an output over the file size limit fails the build' \
  'File too large' prlimit --fsize=9000 "$REPRISE" build main.stg -o out/program
assert_equal 'a failed write preserves the old output and leaves no other file' "$(out/program) $(ls out)" 'old program'
assert_failure 'a program over the file size limit fails reprise run' \
  'File too large' prlimit --fsize=9000 "$REPRISE" run main.stg

# run_on_disk SIZE COMMAND...: runs it with a file system of that size in the directory `disk`.
cat >run_on_disk <<'END'
#!/bin/sh
exec unshare -rm sh -c 'mount -t tmpfs -o "size=$0" none disk && "$@"; code=$?; ls -A disk >remaining_files; exit $code' "$@"
END
chmod +x run_on_disk
mkdir disk
if ./run_on_disk 4k true 2>/dev/null; then
  assert_failure 'a full output disk fails the build' \
    'No space left' ./run_on_disk 4k "$REPRISE" build main.stg -o disk/program
  assert_no_output 'a failed build leaves no file on the full disk' cat remaining_files
  assert_stdout 'a build succeeds with a full cache disk' \
    new ./run_on_disk 4k env REPRISE_CACHE=disk "$REPRISE" run main.stg
  assert_stdout 'a build succeeds with a read-only cache' new ./run_on_disk 4k sh -c \
    'mount --bind cache disk && mount -o remount,bind,ro disk && REPRISE_CACHE=disk "$REPRISE" run -O0 main.stg'
  for size in 4k 16k 48k; do
    write_greeter . "$size"
    assert_failure "a temporary directory of $size fails the build" 'reprise: ' \
      ./run_on_disk $size env TMPDIR=disk "$REPRISE" build main.stg -o out/program
    assert_stdout "a temporary directory of $size does not corrupt the cache" $size "$REPRISE" run main.stg
  done
else
  skip 'full and read-only disks' 'cannot mount a file system'
fi

assert_failure 'a full disk is reported for an eventlog' 'No space left' ./whole +RTS -l -ol/dev/full
assert_failure 'a full disk is reported for +RTS --help' 'No space left' sh -c './whole +RTS --help >/dev/full'
assert_failure 'a full disk is reported for a dump that exceeds the output buffer' 'No space left' \
  sh -c '"$REPRISE" dump "$SOURCE/examples/ledger.stg" --stage=c >/dev/full'

# ---- Closed pipes

mkfifo pipe
run_with_closed_pipe='exec 3<>pipe >pipe 3<&-; exec "$@"'
assert_failure 'the command reports a closed pipe' \
  'Broken pipe' sh -c "$run_with_closed_pipe" sh "$REPRISE" dump --stage=c main.stg
assert_failure 'a program reports a closed pipe' 'Broken pipe' sh -c "$run_with_closed_pipe" sh "$REPRISE" run main.stg
assert_failure 'a program reports a closed stdout' 'Bad file descriptor' sh -c '"$REPRISE" run main.stg >&-'

# ---- A tool that corrupts its output, and exits with 0

# assert_corruption_detected BACKEND COMMAND
assert_corruption_detected() {
  write_greeter . "$1: $((number += 1))"
  echo "$2" >corrupt
  assert_failure "$1: the build detects the corruption: $2" \
    'missing or truncated' "$REPRISE" build --backend="$1" main.stg -o out/program
  : >corrupt
  assert_stdout "$1: the corrupt output is not cached" "$1: $number" "$REPRISE" run --backend="$1" main.stg
}

number=0
for backend in $(list_backends); do
  mock_tool "$backend" '$tool "$@" || exit' '. ./corrupt'
  for command in 'rm "$output"' ': >"$output"' 'truncate -s -1 "$output"'; do
    assert_corruption_detected "$backend" "$command"
  done
done
# The C compiler also links.
assert_corruption_detected c 'case $output in *.o) ;; *) truncate -s 5000 "$output" ;; esac'
unset REPRISE_CC

# ---- Concurrent builds

for name in first second; do
  write_greeter $name $name
  "$REPRISE" build $name/main.stg -o both/program &
done
wait
assert_success 'two builds of one output leave one of them' sh -c 'both/program | grep -Ex "first|second"'
assert_equal 'two builds of one output leave no other file' "$(ls both)" program

# ---- Packages

write_file source/Shape.stg 'module Shape;' 'data Shape = Round | Square;' 'shape = Square;'
write_file user.stg 'import Shape;' 'main () = putStrLn (case shape of { Round -> "round"; Square -> "square" });'
require_success "$REPRISE" package source -o package
require_success "$REPRISE" package source -o package --unchecked
write_file source/Shape.stg 'module Shape;' 'data Shape = Square | Round;' 'shape = Square;'

mkfifo go
flock package sh -c 'touch locked; cat go' &
require_success wait_until test -e locked
"$REPRISE" package source -o package &
builder_pid=$!
assert_success 'a package waits for another build of it' wait_until grep -Eq -- "-> FLOCK.* $builder_pid " /proc/locks
assert_stdout 'a package is usable while its rebuild waits for the lock' \
  square "$REPRISE" run --package=package user.stg
: >go
wait
assert_stdout 'a package is usable after its rebuild' square "$REPRISE" run --package=package user.stg
assert_failure 'the other variant is not linked against new interfaces' 'unfinished or outdated' \
  "$REPRISE" run --unchecked --package=package user.stg

rm package/checked.a
assert_failure 'a package whose build was interrupted is rejected' 'unfinished or outdated' \
  "$REPRISE" run --package=package user.stg
assert_success 'no temporary file is left' wait_until is_empty_directory tmp
done_testing
