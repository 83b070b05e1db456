#include "stg/front/front.h"

#include "stg/check/checker.h"
#include "stg/normalise/normaliser.h"

RpModule *rp_check_and_normalise(RpArena *arena, RpDiagnostics *diagnostics, RpSyntax *syntax,
                                 const RpInterface *const *imports, RpExportIndex *export_index,
                                 const char *expected_name, RpRole role) {
  size_t errors_before = rp_diagnostics_get_count(diagnostics);
  RpChecker *checker =
      rp_check(arena, diagnostics, syntax, imports, export_index, expected_name, role);
  if (rp_diagnostics_get_count(diagnostics) > errors_before)
    return nullptr;
  RpModule *module = rp_normalise(checker);
  rp_check_published_results(checker);
  return rp_diagnostics_get_count(diagnostics) > errors_before ? nullptr : module;
}
