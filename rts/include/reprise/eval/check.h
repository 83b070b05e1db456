// The run-time checks of a program that was not built with --unchecked.
//
// Note [Checking results]
// ~~~~~~~~~~~~~~~~~~~~~~~
// Code that returns anything other than one pointer stores the representations in cap->result_reps.
// The frame that receives the results compares the field with what it expects, and clears it. Most
// returns, including all returns from the runtime, are of one pointer and store nothing.
#pragma once

#include "reprise/base/failure.h"
#include "reprise/object/object.h"

// Fails because `value` is not what `expected` describes.
[[noreturn, gnu::cold]] void rp_fail_value(RpCap *cap, const RpWord *caller_frames,
                                           const char *source_position, RpWord value,
                                           const char *expected);
[[noreturn, gnu::cold]] void rp_fail_type(RpCap *cap, const RpWord *caller_frames,
                                          const char *source_position, RpWord value,
                                          const RpType *type);
[[noreturn, gnu::cold]] void rp_fail_match(RpCap *cap, const RpWord *caller_frames,
                                           const char *source_position, RpWord value);
// `message` is what the guard of `primop` returned.
[[noreturn, gnu::cold]] void rp_fail_guard(RpCap *cap, const RpWord *caller_frames,
                                           const char *source_position, const char *primop,
                                           const char *message);
RP_SLOW_PATH void rp_compare_results(RpCap *cap, const RpWord *caller_frames, const char *expected,
                                     const char *source_position);

// `expected` is NULL for one pointer. The linker usually merges equal strings, so comparing
// addresses is the fast path.
RP_INLINE void rp_check_results(RpCap *cap, const RpWord *caller_frames, const char *expected,
                                const char *source_position) {
  if (RP_UNLIKELY(cap->result_reps != expected))
    rp_compare_results(cap, caller_frames, expected, source_position);
}

RP_INLINE bool rp_has_type(RpWord value, const RpType *type) {
  if (rp_is_immediate(value))
    return false;
  const RpInfo *info = rp_get_header(value);
  return info->kind == RP_CONSTRUCTOR && ((const RpConstructorInfo *)info)->type == type;
}

// Whether `value` has the type rp_box_types[box].
RP_INLINE bool rp_is_box(RpWord value, unsigned box) {
  return RP_LIKELY(rp_is_immediate(value)) ? rp_get_immediate_box(value) == box
                                           : rp_has_type(value, &rp_box_types[box]);
}

RP_INLINE void rp_check_guard(RpCap *cap, const RpWord *caller_frames, const char *message,
                              const char *primop, const char *source_position) {
  if (RP_UNLIKELY(message))
    rp_fail_guard(cap, caller_frames, source_position, primop, message);
}

// Returns an error message if `value` is an evaluated function or partial application whose last
// parameter is `()`, and NULL otherwise.
const char *rp_guard_not_action(RpWord value);
