#include "reprise/eval/check.h"

void rp_fail_value(RpCap *cap, const RpWord *caller_frames, const char *source_position,
                   RpWord value, const char *expected) {
  const RpInfo *info = rp_get_info(value);
  const char *kind = "";
  if (info->kind == RP_CONSTRUCTOR)
    kind = "the constructor ";
  else if (info->kind == RP_FUNCTION)
    kind = "the function ";
  rp_fail_check(cap, caller_frames, source_position, "expected %s, but found %s%s", expected, kind,
                info->name);
}

void rp_fail_type(RpCap *cap, const RpWord *caller_frames, const char *source_position,
                  RpWord value, const RpType *type) {
  rp_fail_value(cap, caller_frames, source_position, value, type->name);
}

void rp_fail_match(RpCap *cap, const RpWord *caller_frames, const char *source_position,
                   RpWord value) {
  rp_fail_check(cap, caller_frames, source_position, "no alternative matches %s",
                rp_get_info(value)->name);
}

void rp_fail_guard(RpCap *cap, const RpWord *caller_frames, const char *source_position,
                   const char *primop, const char *message) {
  rp_fail_check(cap, caller_frames, source_position, "%s: %s", primop, message);
}

RP_SLOW_PATH void rp_compare_results(RpCap *cap, const RpWord *caller_frames, const char *expected,
                                     const char *source_position) {
  const char *actual = cap->result_reps ? cap->result_reps : "p";
  expected = expected ? expected : "p";
  if (rp_reps_equal(expected, actual))
    return;
  char message[RP_MISMATCH_BYTES];
  rp_format_result_mismatch(message, expected, actual);
  rp_fail_check(cap, caller_frames, source_position, "%s", message);
}
