// The instrumentation of captures, resumes and calls in code that is built for `reprise profile`.
//
// Note [Profiling]
// ~~~~~~~~~~~~~~~~
// Each capture site has an RpSiteCounter for each kind of event that copies words. A counter begins
// with an info table, which the site's continuations and frozen chunks use as their header. They
// therefore identify their site without an extra word, and a continuation's header also shows how
// often it has been resumed:
//
//   capture ──► first resume ──► second resume ──► later resumes ─┐         thaws
//                    ▲                 ▲                 ▲  ▲─────┘           ▲
//   header of:  never resumed  resumed once          resumed more       a frozen chunk
//
// Only the program's own modules are compiled for the profiler, and count inline. The runtime and
// each package have a single build, without instrumentation. They are diverted to the slow paths,
// which do the counting: captures by cap->inline_limit_words, and resumes by the flag RP_OBSERVED.
//
// Note [Sites in packages]
// ~~~~~~~~~~~~~~~~~~~~~~~~
// A capture in a package is attributed to the line of the program that called the package. That
// call may be a tail call, which leaves no frame. So profiled code stores an RpCallRecord for each
// call to another module, keyed by the stack pointer and the top frame's header. A capture searches
// down the stack for the first frame that has a call record or belongs to the program. A record
// that is older than one just below it is stale: its call has returned. Records are updated when
// their frames move to a new chunk, and a resume records the continuation's site again below the
// resumed frames.
#pragma once

#include "reprise/base/capability.h"
#include "reprise/object/source.h"

typedef struct RpSite RpSite;

struct RpSiteCounter {
  RpInfo info;
  RpSiteCounter *next; // the counter of a continuation's next event
  // See Note [Stack sampling] in rts/observe/profile/stack_sample.c. The high half is the countdown
  // to the next sample, and the low half is the number of events since the last sample. One
  // addition updates both.
  RpInt sample_countdown;
  RpOrigin *call;        // NULL unless the site is a call of a package
  RpWord one_shot_count; // one-shot resumes, or relinked chunks
  RpWord earlier_events; // the number of events up to the last sample
  RpWord weight_limit;   // the total weight at which the countdown reaches 0
  RpWord weight_at_last_sample;
  RpWord sampling_cost;
  RpWord active_ns; // written by the sampler
  RpSite *site;
};

typedef enum RpSiteCounterKind {
  RP_COUNTER_CAPTURE,
  RP_COUNTER_FIRST_RESUME,
  RP_COUNTER_SECOND_RESUME,
  RP_COUNTER_LATER_RESUME,
  RP_COUNTER_THAW,
  RP_COUNTER_KINDS,
} RpSiteCounterKind;

// The source location of a primop that captures or resumes, or of a call that may do so.
struct RpOrigin {
  RpSource source;
  const char *operation;
  RpSite *site; // the site without callers; NULL until the first capture
};

// An origin and a call path: Note [Call paths] in rts/observe/profile/call_paths.c.
struct RpSite {
  RpSiteCounter counters[RP_COUNTER_KINDS];
  RpOrigin *origin;
  const RpSite *prefix; // the site whose path lacks the last caller; NULL if the path is empty
  const RpInfo *cached_caller;
  RpSite *cached_extension;
  const RpOrigin *cached_resume_origin;
  uint32_t cached_resume;
  uint32_t caller; // the number of the last caller's frame
  uint32_t number; // from 1
  bool sampled;    // whether any sample represents more than one event
};

// Before a capture, profiled code calls one of these to activate the site's capture counter. The
// second is for code that the optimiser has inlined from another module. Both read cap->sp.
void rp_begin_own_capture(RpCap *cap, RpOrigin *origin);
RP_SLOW_PATH void rp_find_site(RpCap *cap);

// Counts a resume of a continuation of `site`, at the source location that the stack identifies.
void rp_attribute_resume(RpCap *cap, const RpWord *sp, RpSite *site, bool consume);

// Called before a resume or a call that may leave the module, after the return frame is pushed.
void rp_record_call_origin(RpCap *cap, const RpWord *sp, RpOrigin *origin);

RP_INLINE RpCallRecord *rp_get_call_record(RpCap *cap, const RpWord *sp) {
  return &cap->call_records[(RpWord)sp / sizeof(RpWord) % RP_CALL_RECORDS];
}

RP_INLINE RpWord rp_make_stack_stamp(const RpWord *frame, RpWord header) {
  return (RpWord)frame ^ header << 32;
}

RP_INLINE void rp_store_call_record(RpCap *cap, const RpWord *sp, RpOrigin *origin) {
  *rp_get_call_record(cap, sp) =
      (RpCallRecord){rp_make_stack_stamp(sp, *sp), origin, ++cap->next_call_record_id};
}

// Tells the sampler thread to charge CPU time to `counter`, or to the program if that is NULL.
RP_INLINE void rp_set_active_counter(RpCap *cap, RpSiteCounter *counter) {
  RP_STORE_RELEASE(cap->active_counter, counter);
}

#define RP_COUNTDOWN_UNIT ((RpInt)1 << 32)

// Subtracts the event's weight, `words + 1`, from the countdown. The weight must be below 2^31.
// Returns whether the event must be sampled.
RP_INLINE bool rp_count_event(RpSiteCounter *counter, size_t words) {
  return RP_UNLIKELY((counter->sample_countdown += ~(RpInt)words * RP_COUNTDOWN_UNIT + 1) < 0);
}

// Samples a capture or resume that copied `words`, and charges it to cap->active_counter.
RP_SLOW_PATH void rp_sample_continuation(RpCap *cap, const void *continuation, size_t words);

// Counts a capture or resume in the active `counter`, and sets `*header` to the next counter.
RP_INLINE void rp_count_continuation(RpCap *cap, RpSiteCounter *counter, const RpInfo **header,
                                     size_t words) {
  if (rp_count_event(counter, words))
    rp_sample_continuation(cap, header, words);
  RP_STORE_RELAXED(*header, &counter->next->info);
}

// `base` is the frame below the resumed frames.
RP_INLINE void rp_end_resume(RpCap *cap, const RpSiteCounter *counter, const RpWord *base) {
  if (counter->call)
    rp_store_call_record(cap, base, counter->call);
  rp_set_active_counter(cap, nullptr);
}
