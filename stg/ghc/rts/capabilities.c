// The numbers of capabilities and processors, under the names in GHC's Rts.h.
#include "rts/base/processors.h"
#include "rts/thread/switch.h"
#include "stg/ghc/rts/process.h"

// getNumCapabilities reads this variable directly, and GHC inlines the read into programs.
unsigned enabled_capabilities = 1;

void rp_ghc_publish_capability_count(void) {
  RP_STORE_RELAXED(enabled_capabilities,
                   rp_get_scheduler(rp_get_current_capability())->enabled_count);
}

unsigned getNumberOfProcessors(void) {
  return rp_count_processors();
}
