#include "rts/weak/weak.h"

#include "rts/base/base.h"
#include "rts/gc/trace.h"
#include "rts/heap/update.h"
#include "rts/weak/finalise.h"

enum { WEAK_POINTER_FIELDS = 3 };

// During a collection, this tag marks the entries of `live` that have been traced.
enum { TRACED_TAG = 1 };

RpWeak *rp_weak_new(RpCap *cap, RpWord key, RpWord value, RpWord finaliser) {
  static const RpInfo info = {
      .size_words = RP_WORDS_OF(RpWeak), .kind = RP_WEAK, .name = "a weak pointer"};
  RpWeak *weak = rp_allocate(cap, RP_WORDS_OF(RpWeak));
  *weak = (RpWeak){&info, key, value, finaliser, nullptr};
  rp_lock(cap, &cap->runtime->tables_lock);
  rp_vector_push(cap, &cap->runtime->weak->live.pointers, (RpWord)weak);
  rp_unlock(cap, &cap->runtime->tables_lock);
  return weak;
}

// Returns the previous contents of `weak`.
static RpWeak clear_weak_pointer(RpWeak *weak) {
  RpWeak previous = *weak;
  *weak = (RpWeak){.info = weak->info};
  return previous;
}

RpWord rp_weak_dereference(RpCap *cap, const RpWeak *weak) {
  rp_lock(cap, &cap->runtime->tables_lock);
  RpWord value = weak->value;
  rp_unlock(cap, &cap->runtime->tables_lock);
  return value;
}

RpWord rp_weak_kill(RpCap *cap, RpWeak *weak) {
  rp_lock(cap, &cap->runtime->tables_lock);
  RpWeak previous = clear_weak_pointer(weak);
  rp_unlock(cap, &cap->runtime->tables_lock);
  rp_run_c_finalisers(cap, previous.c_finalisers);
  return previous.finaliser;
}

static bool is_collectable_immediate(RpWord key) {
  return rp_is_immediate(key) && !(key & RP_STATIC_IMMEDIATE);
}

void rp_weak_pointers_before_collection(RpCap *cap, bool major) {
  RpAddressMap *keys = &cap->heap->statics.immediate_keys;
  const RpVector *live = &cap->runtime->weak->live.pointers;
  for (size_t i = 0; major && i < live->count; i++) {
    RpWeak *weak = (RpWeak *)live->items[i];
    if (rp_range_contains(cap->heap->objects, weak->key))
      weak->key = rp_skip_indirections(cap, weak->key);
    if (is_collectable_immediate(weak->key) && !rp_map_find(keys, weak->key))
      rp_map_insert(cap, keys, weak->key, false);
  }
}

static bool is_alive(RpCollector *collector, RpWeak *weak) {
  if (!weak->key || !rp_has_survived(collector, &weak->key))
    return false;
  if (!rp_is_immediate(weak->key))
    return true;
  if (!weak->finaliser && !weak->c_finalisers && rp_is_unreached(collector, (RpWord)weak))
    return false;
  const RpWord *reached = rp_map_find(&collector->heap->statics.immediate_keys, weak->key);
  return !reached || *reached;
}

// Returns whether this call traced `entry`.
static bool trace_if_key_is_alive(RpCollector *collector, RpWord *entry) {
  if (RP_TAG(*entry) == TRACED_TAG)
    return false;
  RpWeak *weak = (RpWeak *)rp_follow_indirections(collector, *entry);
  if (!is_alive(collector, weak))
    return false;
  rp_trace(collector, entry);
  weak = (RpWeak *)*entry;
  rp_trace(collector, &weak->value);
  rp_trace(collector, &weak->finaliser);
  rp_trace_transitively(collector);
  *entry += TRACED_TAG;
  return true;
}

// The value of one weak pointer may reference the key of another. A forward and a backward pass
// trace such a chain in one call, whichever end of it was created first.
bool rp_trace_weak_pointers(RpCollector *collector) {
  RpGenerationalList *live = &collector->cap->runtime->weak->live;
  size_t first = rp_get_first_traced_index(collector, live->old_count);
  bool traced_any = false;
  for (size_t i = first; i < live->pointers.count; i++)
    traced_any |= trace_if_key_is_alive(collector, &live->pointers.items[i]);
  for (size_t i = live->pointers.count; traced_any && i > first; i--)
    trace_if_key_is_alive(collector, &live->pointers.items[i - 1]);
  return traced_any;
}

static bool refers_only_to_old_objects(const RpCollector *collector, const RpWeak *weak) {
  RpRange young = collector->survivors;
  return !rp_range_contains(young, (RpWord)weak) && !rp_range_contains(young, weak->key) &&
         !rp_range_contains(young, weak->value) && !rp_range_contains(young, weak->finaliser);
}

static void kill_and_queue_finalisers(RpCollector *collector, RpWeak *weak) {
  RpWeakPointers *weak_pointers = collector->cap->runtime->weak;
  RpWeak previous = clear_weak_pointer(weak);
  if (previous.c_finalisers)
    rp_vector_push(collector->cap, &weak_pointers->pending_c_finalisers,
                   (RpWord)previous.c_finalisers);
  if (previous.finaliser) {
    rp_trace(collector, &previous.finaliser);
    rp_vector_push(collector->cap, &weak_pointers->pending_actions, previous.finaliser);
  }
}

void rp_sweep_weak_pointers(RpCollector *collector) {
  RpGenerationalList *live = &collector->cap->runtime->weak->live;
  size_t kept_count = live->old_count = rp_get_first_traced_index(collector, live->old_count);
  for (size_t i = kept_count; i < live->pointers.count; i++) {
    RpWord entry = live->pointers.items[i];
    if (RP_TAG(entry) != TRACED_TAG) {
      kill_and_queue_finalisers(collector, (RpWeak *)rp_follow_indirections(collector, entry));
      continue;
    }
    if (live->old_count == kept_count && refers_only_to_old_objects(collector, rp_untag(entry)))
      live->old_count++;
    live->pointers.items[kept_count++] = entry - TRACED_TAG;
  }
  live->pointers.count = kept_count;
  rp_trace_transitively(collector);
  rp_map_free(&collector->heap->statics.immediate_keys);
}

void rp_visit_weak_pointers(RpCap *cap, RpVisitor visitor) {
  const RpVector *live = &cap->runtime->weak->live.pointers;
  for (size_t i = 0; i < live->count; i++) {
    visitor.visit_slot(visitor.context, &live->items[i]);
    rp_visit_slots(visitor, &((RpWeak *)live->items[i])->key, WEAK_POINTER_FIELDS);
  }
}
