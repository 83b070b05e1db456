#include "reprise/primops/sized.h"

#include "rts/control/raise.h"

RP_CODE(rp_raise_heap_overflow) {
  RP_JUMP(rp_raise_error, RP_ERROR_HEAP_OVERFLOW);
}

const char *rp_guard_size(RpWord size, ...) {
  return rp_check_not_negative("size", size);
}
