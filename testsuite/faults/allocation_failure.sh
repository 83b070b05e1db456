# shellcheck shell=sh disable=SC2154
# For programs that are linked with allocation_failure.c.

# check_outcome OUTPUT: the last run_command printed OUTPUT, or reported that it is out of memory.
check_outcome() {
  case $status in
  0) [ "$(cat "$stdout")" = "$1" ] && return ;;
  1 | 251) grep -Eq 'memory|cannot start .* thread' "$stderr" && return ;;
  esac
  echo "exit $status: $(cat "$stdout" "$stderr")"
  return 1
}

# fail_each_allocation one|all OUTPUT COMMAND...: fails each allocation in turn, alone or with all later ones.
fail_each_allocation() {
  extent=$1 output=$2 allocation_index=0
  shift 2
  touch failure_injected
  while rm failure_injected 2>/dev/null; do
    allocation_index=$((allocation_index + 1))
    if [ "$extent" = one ]; then last=$allocation_index; else last=-1; fi
    run_command env FAIL_ALLOCATIONS="$allocation_index $last" "$@"
    check_outcome "$output" || { echo "at allocation $allocation_index" && return 1; }
  done
  [ "$status" = 0 ] && [ $allocation_index -gt 3 ]
}
