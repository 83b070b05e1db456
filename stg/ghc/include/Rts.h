// Precedes GHC's header of this name, and replaces the parts that reach into GHC's runtime. A
// HaskellObj is a stable pointer here: stg/ghc/RtsApi.hs.
#pragma once

#include_next <Rts.h>

StgPtr rp_ghc_copy_handle(StgStablePtr stable);
HaskellObj rp_ghc_get_run_io(void);
HaskellObj rp_ghc_get_run_non_io(void);

#define deRefStablePtr rp_ghc_copy_handle
#undef runIO_closure
#define runIO_closure rp_ghc_get_run_io()
#undef runNonIO_closure
#define runNonIO_closure rp_ghc_get_run_non_io()
