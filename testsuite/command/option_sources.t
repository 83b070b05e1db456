#!/bin/sh
# GHCRTS, --with-rtsopts and --rtsopts, and the runtime options that come from GHC.
. "$SOURCE/testsuite/command/common.sh"

cat >main.stg <<'END'
count !n = if n == 0 then 0 else do { !r <- count (n - 1); newMutVar# Unit; r + 1 };
main () = do { count 500000; putStrLn (unwords (getArgs ())) };
END
build_program() {
  assert_success "the program builds with the options: $*" "$REPRISE" build -O0 main.stg -o program "$@"
}
rejection_message='build with --rtsopts=all'

build_program
assert_failure 'GHCRTS sets runtime options' 'stack overflow' env GHCRTS=' -A2m	-K1m ' ./program
assert_stdout 'the command line overrides GHCRTS' a env GHCRTS=-K1m ./program a +RTS -K1g
assert_failure 'an error names GHCRTS' 'GHCRTS: -x: unknown option' env GHCRTS=-x ./program
for option in -sfile -Sfile -tfile -olfile --record=file; do
  assert_failure "$option is rejected" "$rejection_message" ./program +RTS "$option" -s
  assert_failure "$option is rejected in GHCRTS" "$rejection_message" env GHCRTS="$option" ./program
done
assert_success 'a rejected option writes no file' test ! -e file
assert_stdout '-sstderr is accepted, because it names no path' a ./program a +RTS -sstderr
assert_stdout 'GHC options that have no effect are accepted' \
  a ./program a +RTS -V0 -G2 -c -c30 -n2m -kb1k -i0.1 -N -N4 -qg -qn2 \
  -AL8m -Iw5 -xn -w -m3 -maxN2 -Mgrace=1m --nonmoving-gc --io-manager=native --copying-gc -T

run_command ./program +RTS -t
assert_success '-t prints a one-line summary' grep -E '^<<ghc: [0-9]+ bytes, [0-9]+ GCs, .* :ghc>>$' "$stderr"
count_major_collections() {
  ./program +RTS -t --machine-readable "$@" 2>&1 | sed -n 's/^ ,("major_gcs", "\(.*\)")$/\1/p'
}
major_count=$(count_major_collections)
assert_success '--machine-readable reports the number of major collections' test "$major_count" -gt 0
assert_equal '-H postpones major collections' "$(count_major_collections -H200m)" 0
assert_equal '-S has a line for each collection' "$(./program +RTS -S 2>&1 | grep -c '(Gen:  1)')" "$major_count"

build_program '--with-rtsopts=-K1m -sa"\z' --with-rtsopts=-A2m
assert_failure '--with-rtsopts sets runtime options' 'stack overflow' ./program
assert_success 'a built-in option may name a path' grep -q captures 'a"\z'
assert_stdout 'GHCRTS overrides --with-rtsopts' a env GHCRTS=-K1g ./program a
run_command ./program +RTS --info
assert_success '--info shows the built-in options' grep '^ ,("Flag -with-rtsopts", "-K1m .* -A2m")$' "$stdout"

run_command "$REPRISE" build -O0 -v --rtsopts=all main.stg -o program
assert_equal 'changing --rtsopts only relinks' "$(list_build_steps)" link
assert_stdout '--rtsopts=all accepts an option that names a path' a ./program a +RTS -Sfile
assert_success '-S writes the named file' grep -q 'Gen:' file
assert_stdout 'reprise run accepts an option that names a path' a "$REPRISE" run -O0 main.stg a +RTS -tother

build_program --rtsopts=ignore
assert_stdout '--rtsopts=ignore passes +RTS to the program' '+RTS -K1m --RTS' ./program +RTS -K1m --RTS
assert_failure '--rtsopts=ignore reads GHCRTS' 'stack overflow' env GHCRTS=-K1m ./program
assert_failure '--rtsopts=ignore rejects a path in GHCRTS' "$rejection_message" env GHCRTS=-sfile ./program
build_program --rtsopts=ignoreAll
assert_stdout '--rtsopts=ignoreAll does not read GHCRTS' +RTS env GHCRTS=-K1m ./program +RTS
build_program --rtsopts=none
assert_failure '--rtsopts=none rejects runtime options' "$rejection_message" ./program +RTS -A1m

assert_failure 'an unknown value of --rtsopts is rejected' \
  '--rtsopts needs one of' "$REPRISE" build --rtsopts=yes main.stg -o program
assert_failure '--rtsopts is rejected for a library' \
  'only for programs' "$REPRISE" build --library --rtsopts=all main.stg -o main.o
done_testing
