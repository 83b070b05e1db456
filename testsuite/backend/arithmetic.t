#!/bin/sh
# Each arithmetic primop agrees with its reference definition in oracle.c at its edge values.
# SEED picks other constants. COUNT is the number of them for the native back end; the default
# covers every edge value.
. "$SOURCE/testsuite/backend/common.sh"

seed=${SEED:-1}

# check_primops CONSTANT-COUNT OPTION...
check_primops() {
  require_success "$objects/arithmetic" "$seed" "$1" >main.stg
  shift
  assert_stdout "seed $seed: every primop matches its reference definition with $*" '0 primops were not checked' \
    "$REPRISE" run "$@" "$objects/oracle.o" main.stg
}

if has_native_backend; then
  check_primops "${COUNT:-42}" --backend=x86-64
  check_primops "${COUNT:-42}" --backend=x86-64 -O0
  check_primops 4 --backend=x86-64 --unchecked --pic
fi
check_primops 1 --backend=c
done_testing
