# shellcheck shell=sh
# For tests of the command: a private cache and temporary directory, and a program to build.
. "$SOURCE/testsuite/harness/tap.sh"

mkdir tmp
export REPRISE_CACHE="$PWD/cache" TMPDIR="$PWD/tmp"

# write_file FILE LINE...
write_file() {
  mkdir -p "$(dirname -- "$1")"
  output_path=$1
  shift
  printf '%s\n' "$@" >"$output_path"
}

# write_greeter DIRECTORY TEXT: DIRECTORY/main.stg prints TEXT, which is in the module Greeting.
write_greeter() {
  write_file "$1/main.stg" 'import Greeting;' 'main () = putStrLn greeting;'
  write_file "$1/Greeting.stg" 'module Greeting;' "greeting = \"$2\";"
}

# Prints the steps of the last run_command with -v, such as "Greeting main link".
list_build_steps() {
  {
    sed -n 's/.*[0-9]-\([^ ]*\)\.stg\.[cs] -o .*/\1/p' "$stderr" | LC_ALL=C sort
    sed -n 's/.*--gc-sections.*/link/p' "$stderr"
  } | xargs
}

# mock_tool BACKEND LINE...: a script replaces the tool that turns that back end's text into object
# files, which is the assembler or the C compiler. In the script, $tool is the real one, and $output
# is the argument of -o.
# shellcheck disable=SC2016
mock_tool() {
  rm -rf mocks
  unset REPRISE_CC
  if [ "$1" = c ]; then
    real_tool=$(get_config_value CC) mock=mocks/cc
    export REPRISE_CC="$PWD/$mock"
  else
    real_tool=$(PATH=$original_path command -v "$(get_config_value AS)") mock=mocks/$(get_config_value AS)
    PATH=$PWD/mocks:$original_path
  fi
  shift
  write_file "$mock" '#!/bin/sh' "PATH='$original_path' tool='$real_tool'" \
    'for argument; do [ "${previous-}" != -o ] || output=$argument; previous=$argument; done' "$@"
  chmod +x "$mock"
}
original_path=$PATH

# wait_until COMMAND...: polls until COMMAND succeeds, with a timeout of 60 seconds.
wait_until() {
  for _ in $(seq 600); do
    "$@" && return
    sleep 0.1
  done
  return 1
}

is_empty_directory() {
  [ -d "$1" ] && [ -z "$(ls -A "$1")" ]
}
