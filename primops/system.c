// The process and the runtime.
#include "reprise/base/failure.h"
#include "reprise/primops/guard.h"
#include "rts/base/base.h"
#include "rts/eval/values.h"
#include "rts/observe/eventlog/eventlog.h"
#include "rts/observe/statistics.h"
#include "rts/thread/safepoint.h"

RpWord rp_prim_argument_count(RpCap *cap) {
  return (RpWord)cap->runtime->argument_count;
}

void *rp_prim_argument(RpCap *cap, RpWord index) {
  return index < rp_prim_argument_count(cap) ? cap->runtime->arguments[index] : nullptr;
}

RP_CODE(rp_prim_exit) {
  RP_SAVE();
  rp_exit(cap, (int)r0);
}

// r0 is true for a major collection.
static RP_CODE(collect_garbage) {
  RP_SAVE();
  rp_suspend_registers(cap, nullptr, ""); // a suspended stack must not expect results
  rp_collect_at_safepoint(cap, r0);
  RP_LOAD();
  RP_JUMP(rp_safepoint, RP_UNSET);
}

RP_CODE(rp_prim_perform_major_gc) {
  RP_JUMP(collect_garbage, true);
}

RP_CODE(rp_prim_perform_minor_gc) {
  RP_JUMP(collect_garbage, false);
}

const char *rp_guard_statistic(const void *name) {
  static const RpStatistics empty_statistics;
  return name && rp_find_statistic(&empty_statistics, name)
             ? nullptr
             : rp_format_guard_error("there is no counter called %s",
                                     name ? (const char *)name : "(null)");
}

RpWord rp_prim_statistic(RpCap *cap, RpWord **hp, const void *name) {
  cap->hp = *hp;
  RpStatistics statistics = rp_read_statistics(cap);
  const RpWord *counter = rp_find_statistic(&statistics, name);
  return counter ? *counter : 0;
}

void rp_prim_trace_event(RpCap *cap, const void *text) {
  if (cap->eventlog)
    rp_log_user_message(cap, text, false);
}

void rp_prim_trace_marker(RpCap *cap, const void *text) {
  if (cap->eventlog)
    rp_log_user_message(cap, text, true);
}

void rp_prim_trace_binary_event(RpCap *cap, const void *bytes, RpWord size_bytes) {
  if (cap->eventlog)
    rp_log_user_bytes(cap, bytes, size_bytes);
}
