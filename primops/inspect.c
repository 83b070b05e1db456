// The inspector, and backtraces: Note [Backtraces].
#include <stdlib.h>
#include <string.h>

#include "reprise/primops/bytes.h"
#include "rts/base/base.h"
#include "rts/control/raise.h"
#include "rts/observe/inspect/backtrace.h"
#include "rts/observe/inspect/inspect.h"

// Returns a byte array, or 0 if the heap cannot hold it.
static RpWord inspect_to_bytes(RpCap *cap, RpWord value, bool as_graph, RpInt max_items) {
  char *text = rp_inspect(cap, value, as_graph, max_items < 0 ? 0 : (size_t)max_items);
  RpWord bytes = rp_new_bytes(cap, strlen(text));
  if (bytes)
    memcpy(rp_get_byte_array_data(bytes), text, rp_as_bytes(bytes)->size_bytes);
  free(text);
  return bytes;
}

RP_CODE(rp_prim_rethrow) {
  RP_JUMP(rp_rethrow_code, r0);
}

void *rp_prim_backtrace(RpCap *cap) {
  return (void *)rp_get_backtrace(cap);
}

RpWord rp_prim_inspect(RpCap *cap, RpWord **hp, RpWord value, RpWord max_items) {
  return RP_WITH_SAVED_HP(inspect_to_bytes(cap, value, false, (RpInt)max_items));
}

RpWord rp_prim_inspect_graph(RpCap *cap, RpWord **hp, RpWord value, RpWord max_items) {
  return RP_WITH_SAVED_HP(inspect_to_bytes(cap, value, true, (RpInt)max_items));
}
