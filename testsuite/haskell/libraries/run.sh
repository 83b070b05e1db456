# shellcheck shell=sh
# Runs a shard of the tests that come with GHC's libraries, as their all.T files describe them.
#
#   ONLY='a b'  runs just these
#   FLAGS=…     passes options to reprise build, such as --backend=c or -O0
#   STOCK=1     builds them with GHC itself, to check the list in ./excluded
. "$SOURCE/testsuite/haskell/haskell.sh"

test_directory=$SOURCE/testsuite/haskell/libraries
libraries=$BUILD/obj/ghc/source/libraries

# One line for each test that runs a program: its directory, its name, and the rest of its description.
list_test_descriptions() {
  (cd "$libraries" && find base/tests stm/tests array/tests -name all.T) | sort | while read -r file; do
    sed 's/^ *#.*//; s/^enum_test(\(.*\))/test(\1, compile_and_run, ["-F -pgmF .\/enum_processor.py"])/' \
      "$libraries/$file" | tr '\n\t"' "  '" | sed "s/ test( *'/\n/g; s/^test( *'//" |
      sed -n "/compile_and_run/s,^\([[:alnum:]_-]*\)',${file%/*} \1 ,p"
    echo
  done | grep .
}

# Prints the argument of the function $1 in $description.
get_test_option() {
  printf '%s\n' "$description" | sed -n "s/.*[[ ,]$1('\{0,1\}\([^')]*\)'\{0,1\}).*/\1/p"
}

get_listed_reason() {
  sed -n "s/^$name  *//p" "$test_directory/$1"
}

# Like GHC's own driver, this does not optimise unless the test asks for it.
build_test() {
  flags=$(printf '%s\n' "$description" | sed -n "s/.* compile_and_run, *\['\([^']*\)'\].*/\1/p" |
    sed 's/+RTS.*-RTS//; s/-package [a-z]*//')
  program=$name.hs
  [ -f "$program" ] || program=$name.lhs
  if [ -n "${STOCK-}" ]; then
    # shellcheck disable=SC2086
    "$GHC" -v0 -w -rtsopts -outputdir "$name.build" $flags "$program" -o "$name"
  else
    # shellcheck disable=SC2086
    REPRISE_GHC_FLAGS="-w -O0 $flags" "$REPRISE" build ${FLAGS-} "$program" -o "$name"
  fi
}

# GHC's driver also ignores the details and indentation of call stacks, and blank lines at the end.
normalise_output() {
  printf '%s\n' "$(sed 's/, called at \(.*\):[0-9]*:[0-9]* in .*/, called at \1/; /, called at /s/^ *//
    s/^CallStack (from .*):/CallStack:/')"
}

compare_output() {
  case $description in *"ignore_$1"*) return ;; esac
  cat "$name.$1-ws-64" 2>/dev/null >"$name.expected" || cat "$name.$1" 2>/dev/null >"$name.expected"
  normalise_output <"$name.expected" >"$name.normalised"
  normalise_output <"$name.actual-$1" | diff -au --strip-trailing-cr "$name.normalised" -
}

run_test() {
  build_test || return
  input=$(get_test_option set_stdin)
  [ -n "$input" ] || input=$name.stdin
  [ -f "$input" ] || input=/dev/null
  signal=$(get_test_option signal_exit_code)
  expected=$(get_test_option exit_code)
  [ -z "$signal" ] || expected=$((128 + signal))
  timeout "${TEST_TIMEOUT:-120}" sh -c \
    "exec <$input; $(get_test_option cmd_prefix) env --default-signal=INT ./$name $(get_test_option extra_run_opts) >$name.actual-stdout 2>$name.actual-stderr"
  actual=$?
  compare_output stderr && compare_output stdout && tap_check_equal "exit $actual" "exit ${expected:-0}"
}

# Usage: run_shard INDEX COUNT
run_shard() {
  list_test_descriptions | awk -v shard="$1" -v count="$2" 'NR % count == shard' >"$tap_directory/tests"
  for package in base stm array; do
    mkdir "$package" && cp -RL "$libraries/$package/tests" "$package"
  done
  chmod +x base/tests/enum_processor.py
  while read -r directory name description <&3; do
    case " ${ONLY:-$name} " in *" $name "*) ;; *) continue ;; esac
    cd "$tap_directory/work/$directory" || exit 1
    if [ -n "$(get_listed_reason excluded)" ] && [ -z "${STOCK-}" ]; then
      skip "$directory/$name" "$(get_listed_reason excluded)"
    elif [ -n "$(get_listed_reason todo)" ]; then
      assert_success "$directory/$name # TODO $(get_listed_reason todo)" run_test 2>/dev/null
    else
      assert_success "$directory/$name" run_test
    fi
  done 3<"$tap_directory/tests"
  done_testing
}
