// Finding the site of a capture from its origin and its callers.
//
// Note [Call paths]
// ~~~~~~~~~~~~~~~~~
// An effect library captures at one source location on behalf of all its callers. A site is
// therefore an origin together with a *call path*: the newest frames of the program's own code, one
// for each function. The path ends at a prompt or at the first recursion, so that captures at
// different depths of one recursion share a site.
//
// The sites of an origin form a trie whose edges are info tables. Each site caches the last edge
// that was followed from it, so a loop compares one word for each frame.
#include <stdlib.h>

#include "reprise/base/failure.h"
#include "rts/observe/profile/state.h"

enum { MAX_CALLERS = 6, MAX_FRAMES_READ = 32, MAX_SITES_WITH_CALLERS = 1 << 15 };

static RP_SLOW_PATH RpSite *make_site(RpCap *cap, RpSite prototype, bool is_call) {
  RpSite *site = malloc(sizeof(RpSite));
  if (!site)
    rp_fail_out_of_memory(cap);
  rp_vector_push(cap, &cap->profile->sites, (RpWord)site);
  *site = prototype;
  site->number = cap->profile->sites.count;
  for (RpSiteCounterKind kind = 0; kind < RP_COUNTER_KINDS; kind++) {
    RpSiteCounter *counter = &site->counters[kind];
    counter->site = site;
    counter->call = is_call ? site->origin : nullptr;
    counter->next = kind < RP_COUNTER_LATER_RESUME ? counter + 1 : counter;
    counter->info = kind == RP_COUNTER_THAW ? rp_chunk_info : rp_continuation_info;
    if (kind != RP_COUNTER_THAW)
      counter->info.code = rp_call_profiled_continuation;
  }
  return site;
}

static bool is_same_function(const RpInfo *a, const RpInfo *b) {
  return strcmp(a->name, b->name) == 0 &&
         strcmp(rp_get_source(a).file ?: "", rp_get_source(b).file ?: "") == 0;
}

// Returns the site for the path of `site` followed by `caller`, or NULL if the path ends at `site`.
static RpSite *extend_call_path(RpCap *cap, RpSite *site, const RpInfo *caller) {
  size_t caller_count = 0;
  for (const RpSite *prefix = site; prefix->prefix; prefix = prefix->prefix, caller_count++) {
    const RpInfo *earlier = rp_get_frame_entry(cap->profile, prefix->caller)->info;
    if (is_same_function(earlier, caller))
      return earlier == caller ? nullptr : site;
  }
  if (caller_count == MAX_CALLERS || cap->profile->sites.count >= MAX_SITES_WITH_CALLERS)
    return nullptr;
  return make_site(
      cap, (RpSite){.origin = site->origin, .prefix = site, .caller = rp_intern_frame(cap, caller)},
      site->counters[RP_COUNTER_CAPTURE].call);
}

static RP_SLOW_PATH void cache_edge(RpCap *cap, RpSite *site, const RpInfo *caller) {
  RpWord key = (RpWord)rp_intern_frame(cap, caller) << RP_SITE_BITS | site->number;
  const RpWord *existing = rp_map_find(&cap->profile->caller_sites, key);
  site->cached_caller = caller;
  site->cached_extension = existing ? (RpSite *)*existing : extend_call_path(cap, site, caller);
  if (!existing)
    rp_map_insert(cap, &cap->profile->caller_sites, key, (RpWord)site->cached_extension);
}

typedef struct FrameRange {
  const RpWord *next;
  const RpWord *end; // NULL in a chunk of the stack, which ends with an underflow or stop frame
} FrameRange;

// RpWalk would allocate at each thaw frame. This walk is bounded, so it needs no heap memory.
static RpSite *follow_callers(RpCap *cap, RpSite *site) {
  FrameRange suspended[MAX_FRAMES_READ];
  size_t suspended_count = 0;
  FrameRange range = {.next = cap->sp};
  for (int i = 0; i < MAX_FRAMES_READ; i++) {
    while (range.next == range.end && suspended_count)
      range = suspended[--suspended_count];
    const RpWord *frame = range.next;
    const RpInfo *info = rp_get_frame_info(frame);
    if (info->kind == RP_PROMPT_FRAME || info->kind == RP_STOP_FRAME)
      break;
    range.next += rp_get_frame_words(frame);
    if (info->profiled) {
      if (site->cached_caller != info)
        cache_edge(cap, site, info);
      if (!site->cached_extension)
        break;
      site = site->cached_extension;
    } else if (info->kind == RP_THAW_FRAME) {
      const RpThawFrame *thaw = (const RpThawFrame *)frame;
      suspended[suspended_count++] = range;
      range = (FrameRange){thaw->chunk->words + thaw->from, thaw->chunk->words + thaw->to};
    } else if (info->kind == RP_UNDERFLOW_FRAME) {
      range.next = rp_get_chunk_top(((const RpUnderflowFrame *)frame)->older);
    }
  }
  return site;
}

void rp_activate_site(RpCap *cap, RpOrigin *origin, bool is_call) {
  rp_lock_profile(cap);
  if (RP_UNLIKELY(!origin->site))
    origin->site = make_site(cap, (RpSite){.origin = origin}, is_call);
  rp_set_active_counter(cap, &follow_callers(cap, origin->site)->counters[RP_COUNTER_CAPTURE]);
  rp_unlock_profile(cap);
}

void rp_begin_own_capture(RpCap *cap, RpOrigin *origin) {
  rp_activate_site(cap, origin, false);
}
