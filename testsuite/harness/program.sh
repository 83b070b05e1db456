# shellcheck shell=sh
# Usage: program.sh FILE.stg STEM
# Runs a program in each way, and compares its results with STEM.stdout and STEM.stderr.
# EXTRA_FLAGS has more options for `reprise build`, as shell words.
. "$SOURCE/testsuite/harness/tap.sh"

file=$1
stem=$2
name=$(basename "$file" .stg)
work_directory=$PWD
header=$(sed -n '/^--/!{/./q;}; s/^-- *//p' "$file")

get_directive() {
  printf '%s\n' "$header" | sed -n "s/^$1: *//p" | tr '\n' ' '
}

has_directive() {
  printf '%s\n' "$header" | grep -qE "^$1( |\$)"
}

# Prints the first argument that names an existing file, or else the last.
find_first_file() {
  for candidate; do
    [ -e "$candidate" ] && break
  done
  printf '%s\n' "$candidate"
}

compile_program() (
  cd "$(dirname "$file")" || exit
  [ ! -f "$stem.c" ] || set -- "$@" "$stem.c"
  eval "set -- \"\$@\" $(get_directive flags) ${EXTRA_FLAGS-}"
  "$REPRISE" build "$name.stg" -o "$work_directory/$name" "$@"
)

# check_execution NAME ARGUMENTS RUNTIME-OPTIONS EXPECTED-OUTPUT
check_execution() {
  description=$1 runtime_options="$3 $(get_directive rts)" expected=$4
  # A backtrace depends on what was inlined.
  [ ! -e "$stem.stderr" ] || runtime_options="--backtrace=0 $runtime_options"
  eval "set -- $2"
  [ "$runtime_options" = ' ' ] || eval "set -- +RTS $runtime_options -RTS \"\$@\""
  cd "$(mktemp -d "$work_directory/run.XXXXXX")" || exit
  run_command "$work_directory/$name" "$@" <"$(find_first_file "$stem.stdin" /dev/null)"
  expected_status=$(get_directive exit)
  assert_last_run "$description" $((${expected_status:-0})) "$expected" "$(find_first_file "$stem.stderr" /dev/null)"
}

check_plain_way() {
  way=$1
  shift
  assert_success "$way: the program builds" \
    compile_program "$@" && check_execution "$way: the program has the expected results" "$(get_directive args)" '' "$stem.stdout"
}

check_stress_way() {
  assert_success 'stress: the program builds' compile_program --runtime=debug || return
  arguments=$(get_directive args)
  has_directive stress-args: && arguments=$(get_directive stress-args)
  for mode in -A16k --collect-always '-ki1 -kc1'; do
    check_execution "stress $mode: the program has the expected results" "$arguments" "-DS $mode" \
      "$(find_first_file "$stem.stress.stdout" "$stem.stdout")"
  done
}

# The debug runtime checks the heap, and a small nursery makes the capabilities stop often.
check_parallel_way() {
  assert_success 'parallel: the program builds' compile_program --runtime=debug || return
  arguments=$(get_directive args)
  has_directive stress-args: && arguments=$(get_directive stress-args)
  for mode in -N2 '-N8 -A64k'; do
    check_execution "parallel $mode: the program has the expected results" "$arguments" "$mode" \
      "$(find_first_file "$stem.stress.stdout" "$stem.stdout")"
  done
}

for way in $WAYS; do
  case $way in
  default) check_plain_way default ;;
  O0) has_directive optimised-only || check_plain_way O0 -O0 ;;
  unchecked) has_directive checked-only || check_plain_way unchecked --unchecked ;;
  c) [ "$(get_config_value BACKEND)" = C ] || check_plain_way c --backend=c -O1 ;;
  stress) has_directive 'stress: no' || check_stress_way ;;
  parallel) has_directive 'parallel: no' || check_parallel_way ;;
  *) assert_success "$way is a known way" false ;;
  esac
done
[ "$tap_count" -gt 0 ] || skip_all "its directives exclude the ways: $WAYS"
done_testing
