#!/bin/sh
# Code does not link with a runtime that has another calling convention.
. "$SOURCE/testsuite/command/common.sh"

runtime=$BUILD/lib/reprise/libreprise.a
symbol=rp_runtime_with_preserve_none_calling_convention
require_success readelf -sW "$runtime" >symbols
require_success grep -q ' rp_runtime_with_.*_calling_convention$' symbols
grep -q " $symbol\$" symbols || skip_all 'the runtime does not use preserve_none'

write_file main.stg 'foreign prim identity (word) -> word = "identity";' 'main () = print (I# (identity 7#));'
write_file identity.c '#include "reprise/generated.h"' 'RP_CODE(identity) { RP_RETURN(r0); }'
write_file no_attributes.h '#pragma GCC system_header' '#undef __has_attribute' '#define __has_attribute(name) 0'
for backend in $(list_backends); do
  set -- "$REPRISE" run --backend="$backend"
  assert_stdout "$backend: C with the runtime's convention links" 7 "$@" identity.c main.stg
  write_file default.c '#include "no_attributes.h"' '#include "identity.c"'
  assert_failure "$backend: C with the default convention does not link" \
    rp_runtime_with_default_calling_convention "$@" default.c main.stg

  require_success "$REPRISE" build --library --backend="$backend" "$SOURCE/testsuite/embed/Guest.stg" -o guest.o
  assert_success "$backend: generated code names its convention" sh -c "readelf -sW guest.o | grep ' $symbol\$'"
done
done_testing
