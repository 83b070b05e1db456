// The control primops of modules that are built for the profiler: Note [Profiling].
#include "reprise/observe/counted_control.h"

#define RP_CAPTURE rp_capture_counted
#define RP_RESUME rp_resume_counted
#define RP_CONTROL_PRIMOP(name) rp_profiled_##name
#include "reprise/primops/copying.h"

void rp_record_call_origin(RpCap *cap, const RpWord *sp, RpOrigin *origin) {
  rp_store_call_record(cap, sp, origin);
}
