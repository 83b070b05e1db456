// The stubs that the `reprise` package's shared library calls instead of each primop. Only Template
// Haskell and GHCi load that library, on GHC's own runtime.
#include <stdio.h>
#include <stdlib.h>

[[noreturn]] void rp_report_primop_on_host(void) {
  fputs("Reprise's primops cannot run in Template Haskell or GHCi\n", stderr);
  exit(EXIT_FAILURE);
}
