// The tracing loops. trace.c and trace_worker.c each define the constant IS_PARALLEL and include
// this file, so a serial collection executes no atomic operation and no test for one.
#pragma once

#include <string.h>

#include "rts/gc/evacuate.h"

enum {
  // A worker checks for idle workers once in this many steps, which bounds the cost of donating.
  POLL_PERIOD = 256,
  // A worker divides a longer range of an array, so that others can take a part.
  MAX_RANGE_CARDS = 32,
};

RP_INLINE RpWord load_word(const RpWord *word) {
  return rp_load_shared_word(word, IS_PARALLEL);
}

RP_INLINE void store_slot(RpWord *slot, RpWord pointer) {
  if (IS_PARALLEL)
    RP_STORE_RELEASE(*slot, pointer);
  else
    *slot = pointer;
}

RP_INLINE void poll_for_idle_workers(RpCollector *collector, int step_count) {
  if (!IS_PARALLEL || RP_LIKELY((collector->poll_countdown -= step_count) > 0))
    return;
  collector->poll_countdown = POLL_PERIOD;
  RpWorkPool *pool = &collector->parallel->pool;
  if (RP_LOAD_RELAXED(pool->needs_work))
    rp_donate_work(collector->cap, pool);
}

// ---- Tracing one slot

RP_INLINE bool has_fast_path(const RpInfo *info) {
  return info->kind < RP_INDIRECTION;
}

// Pushes the pointer fields of `object` on the grey stack, last field first. A list's head is then
// traced before its tail, so the stack does not accumulate all the heads.
RP_INLINE void add_grey_fields(RpCollector *collector, RpWord *object, const RpInfo *info,
                               bool major) {
  RpVector *grey = &collector->local->grey.slots;
  size_t count = info->pointer_count;
  rp_vector_reserve(collector->cap, grey, count);
  RpWord *items = grey->items;
  size_t grey_count = grey->count;
#pragma GCC unroll 1
  for (RpWord *slot = object + count; slot > object; slot--) {
    RpWord pointer = load_word(slot);
    if (rp_range_contains(major ? collector->heap->objects : collector->large_and_young, pointer)) {
      __builtin_prefetch((void *)pointer);
      items[grey_count++] = (RpWord)slot;
    } else if (major) {
      rp_mark_static(collector, pointer);
    }
  }
  grey->count = grey_count;
  if (major)
    rp_mark_static(collector, info->static_references);
}

// Most objects have two to four words. The next copy overwrites any words written past the end.
// A worker ignores what it reads from a header or past the end, but ThreadSanitizer reports it.
RP_INLINE void copy_fixed_layout(RpWord *copy, const RpWord *object, const RpInfo *info,
                                 size_t size_words) {
#ifdef RP_THREAD_SANITIZER
  copy[0] = (RpWord)info;
  rp_copy_words(copy + 1, object + 1, size_words - 1);
#else
  (void)info;
  memcpy(copy, object, RP_MIN_COPIED_WORDS * sizeof(RpWord));
  if (size_words > RP_MIN_COPIED_WORDS)
    rp_copy_words(copy + RP_MIN_COPIED_WORDS, object + RP_MIN_COPIED_WORDS,
                  size_words - RP_MIN_COPIED_WORDS);
#endif
}

RP_INLINE RpWord trace_young(RpCollector *collector, RpWord pointer, bool promote, bool major) {
  RpWord *object = rp_untag(pointer);
  RpWord header = load_word(object);
  if (header == (RpWord)&rp_indirection_info) {
    RpWord target = load_word(object + 1);
    if (rp_is_immediate(target)) {
      if (major)
        rp_mark_static(collector, target);
      return target;
    }
    if (rp_range_contains(collector->from_space, target))
      pointer = target;
    object = rp_untag(pointer);
    header = load_word(object);
  }
  if (header & RP_FORWARDED)
    return rp_get_forwarded_pointer(header, pointer);
  const RpInfo *info = (const RpInfo *)header;
  if (RP_UNLIKELY(!has_fast_path(info)))
    return rp_trace_slow_path(collector, pointer, promote);
  size_t size_words = info->size_words;
  RpWord **top = rp_choose_to_space(collector, pointer, size_words, promote, IS_PARALLEL);
  RpWord *copy = rp_bump(top, size_words);
  copy_fixed_layout(copy, object, info, size_words);
  if (RP_UNLIKELY(!rp_try_forward(object, &header, copy, IS_PARALLEL))) {
    *top = copy;
    return rp_get_forwarded_pointer(header, pointer);
  }
  add_grey_fields(collector, copy, info, major);
  return (RpWord)copy + RP_TAG(pointer);
}

RP_INLINE void trace_old(RpCollector *collector, RpWord *slot, RpWord pointer, bool promote) {
  RpHeap *heap = collector->heap;
  size_t index = (pointer - collector->marking.start) / sizeof(RpWord);
  if (rp_is_marked(heap->marks, index))
    return;
  const RpInfo *info = (const RpInfo *)load_word(rp_untag(pointer));
  if (RP_UNLIKELY(!has_fast_path(info))) {
    store_slot(slot, rp_trace_slow_path(collector, pointer, promote));
    return;
  }
  rp_mark_words(heap->marks, index, info->size_words, IS_PARALLEL);
  add_grey_fields(collector, rp_untag(pointer), info, true);
}

// `major` is a compile-time constant in the hot loops, which are specialised for each kind of
// collection.
RP_INLINE void trace_slot(RpCollector *collector, RpWord *slot, bool promote, bool major) {
  RpWord pointer = load_word(slot);
  if (major && rp_range_contains(collector->marking, pointer))
    trace_old(collector, slot, pointer, promote);
  else if (rp_range_contains(collector->from_space, pointer))
    store_slot(slot, trace_young(collector, pointer, promote, major));
  else if (RP_UNLIKELY(rp_range_contains(collector->heap->large.range, pointer)))
    rp_trace_slow_path(collector, pointer, promote);
  else if (major && !rp_range_contains(collector->heap->objects, pointer))
    rp_mark_static(collector, pointer);
}

// ---- Tracing fields

RP_INLINE void trace_field(RpCollector *collector, RpWord *slot, bool major) {
  bool is_old = !rp_range_contains(collector->survivors, (RpWord)slot);
  trace_slot(collector, slot, is_old, major);
  if (is_old && RP_UNLIKELY(rp_range_contains(collector->survivors, load_word(slot))))
    rp_vector_push(collector->cap, &collector->local->remembered_slots, (RpWord)slot);
}

// Note [Order of tracing]
// ~~~~~~~~~~~~~~~~~~~~~~~
// Copying is depth first, which keeps a list or a subtree contiguous. Compaction preserves the
// order, so the program and every later collection benefit from that locality.
//
// When the objects do not fit in the cache, tracing is dominated by cache misses. Each slot then
// passes through a short FIFO queue while its object and mark bits are prefetched: the buffered
// prefetch of Cher, Hosking and Vijaykumar (2004).
RP_INLINE void drain_grey_slots(RpCollector *collector, bool major) {
  enum { QUEUE_SLOTS = 8 };
  RpHeap *heap = collector->heap;
  RpVector *grey = &collector->local->grey.slots;
  bool is_cached = !major && heap->nursery_bytes <= RP_CACHED_NURSERY_BYTES;
  while (is_cached && grey->count) {
    trace_field(collector, (RpWord *)rp_vector_pop(grey), false);
    poll_for_idle_workers(collector, 1);
  }
  RpWord *queue[QUEUE_SLOTS];
  for (size_t first = 0, end = 0; grey->count || first < end;) {
    while (grey->count && end - first < QUEUE_SLOTS) {
      RpWord *slot = (RpWord *)rp_vector_pop(grey);
      RpWord pointer = load_word(slot);
      __builtin_prefetch((RpWord *)pointer + 2);
      if (major && rp_range_contains(collector->marking, pointer))
        __builtin_prefetch(&heap->marks[rp_get_mark_index(heap, pointer) / RP_BLOCK_WORDS]);
      queue[end++ % QUEUE_SLOTS] = slot;
    }
    trace_field(collector, queue[first++ % QUEUE_SLOTS], major);
    poll_for_idle_workers(collector, 1);
  }
}

static void trace_grey_slots(RpCollector *collector) {
  if (collector->major)
    drain_grey_slots(collector, true);
  else
    drain_grey_slots(collector, false);
}

// ---- Scanning objects that hold their own size

typedef struct Scan {
  RpCollector *collector;
  bool promote;
  bool remembers_slots;
  bool points_at_young;
} Scan;

RP_INLINE void record_young_slot(Scan *scan, RpWord *slot) {
  RpCollector *collector = scan->collector;
  if (!rp_range_contains(collector->survivors, load_word(slot)))
    return;
  scan->points_at_young = true;
  if (scan->remembers_slots)
    rp_vector_push(collector->cap, &collector->local->remembered_slots, (RpWord)slot);
}

RP_INLINE void scan_slot(void *context, RpWord *slot) {
  Scan *scan = context;
  trace_slot(scan->collector, slot, scan->promote, scan->collector->major);
  record_young_slot(scan, slot);
}

RP_INLINE void scan_code(void *context, const RpInfo *info) {
  RpCollector *collector = ((Scan *)context)->collector;
  if (collector->major)
    rp_mark_static(collector, info->static_references);
}

static void add_grey_range(RpCollector *collector, void *object, size_t from, size_t to) {
  rp_push_grey_range(collector->cap, &collector->local->grey.ranges,
                     (RpGreyRange){object, from, to});
}

// Only the frames that some thaw frame represents are live. The first thaw frame to reach a chunk
// narrows `top` and `bottom` to its own range, and later thaw frames widen the range.
static void scan_thaw_frame(void *context, RpThawFrame *frame) {
  Scan *scan = context;
  if (IS_PARALLEL)
    rp_lock_collector(scan->collector);
  bool is_first = rp_is_unreached(scan->collector, (RpWord)frame->chunk);
  scan_slot(scan, (RpWord *)&frame->chunk);
  RpChunk *chunk = frame->chunk;
  if (!is_first && frame->from < chunk->top)
    add_grey_range(scan->collector, chunk, frame->from, chunk->top);
  if (!is_first && frame->to > chunk->bottom)
    add_grey_range(scan->collector, chunk, chunk->bottom, frame->to);
  chunk->top = is_first ? frame->from : rp_min(frame->from, chunk->top);
  chunk->bottom = is_first ? frame->to : rp_max(frame->to, chunk->bottom);
  if (IS_PARALLEL)
    rp_unlock_collector(scan->collector);
}

RP_INLINE RpVisitor make_scan_visitor(Scan *scan) {
  return (RpVisitor){scan_slot, scan_thaw_frame, scan_code, scan};
}

static Scan begin_scan(RpCollector *collector, void *object) {
  bool is_old = !rp_range_contains(collector->survivors, (RpWord)object);
  // The current chunk is usually old, but its referents are often short-lived, so they are not
  // promoted eagerly.
  const RpCap *owner = collector->root_owner;
  bool is_current = (!IS_PARALLEL || owner) && object == owner->chunk;
  return (Scan){.collector = collector,
                .promote = is_old && !is_current,
                .remembers_slots = is_old && !rp_get_remembered_flag(object)};
}

// Returns the previous value. Several workers may scan ranges of one object.
RP_INLINE bool set_remembered_flag(bool *remembered) {
  if (IS_PARALLEL)
    return __atomic_exchange_n(remembered, true, __ATOMIC_RELAXED);
  bool previous = *remembered;
  *remembered = true;
  return previous;
}

static void end_scan(const Scan *scan, void *object) {
  RpCollector *collector = scan->collector;
  if (!scan->points_at_young || rp_range_contains(collector->survivors, (RpWord)object))
    return;
  bool *remembered = rp_get_remembered_flag(object);
  if (remembered && !set_remembered_flag(remembered))
    rp_vector_push(collector->cap, &collector->local->remembered_objects, (RpWord)object);
}

RP_INLINE void scan_elements(Scan *scan, RpWord *elements, size_t count, bool major) {
  for (RpWord *slot = elements; slot < elements + count; slot++) {
    trace_slot(scan->collector, slot, scan->promote, major);
    record_young_slot(scan, slot);
  }
}

// Scans the cards in [`card`, `end_card`): all of them, or only the marked ones.
static void scan_cards(Scan *scan, RpArray *array, size_t card, size_t end_card, bool all_cards) {
  while (IS_PARALLEL && all_cards && end_card - card > MAX_RANGE_CARDS) {
    size_t middle = (card + end_card) / 2;
    add_grey_range(scan->collector, array, middle, end_card);
    end_card = middle;
  }
  bool *cards = rp_get_array_cards(array);
  bool any_young = false;
  for (; card < end_card; card++) {
    if (!all_cards) {
      const bool *marked = memchr(cards + card, true, end_card - card);
      if (!marked)
        break;
      card = (size_t)(marked - cards);
    }
    size_t first = card * RP_CARD_ELEMENTS;
    scan->points_at_young = false;
    size_t count = rp_min(RP_CARD_ELEMENTS, array->count - first);
    if (scan->collector->major)
      scan_elements(scan, array->elements + first, count, true);
    else
      scan_elements(scan, array->elements + first, count, false);
    poll_for_idle_workers(scan->collector, (int)count);
    cards[card] = scan->points_at_young;
    any_young |= scan->points_at_young;
    trace_grey_slots(scan->collector);
  }
  scan->points_at_young = any_young;
}

// Another worker may be widening the range of a frozen chunk. That worker scans what it adds.
static RpGreyRange get_live_frames(const RpCollector *collector, RpChunk *chunk) {
  rp_lock_collector(collector);
  RpGreyRange range = {chunk, chunk->top, chunk->bottom};
  rp_unlock_collector(collector);
  return range;
}

static void scan_range(RpCollector *collector, RpGreyRange range) {
  Scan scan = begin_scan(collector, range.object);
  if (rp_get_header((RpWord)range.object)->kind == RP_CHUNK) {
    RpWord *words = ((RpChunk *)range.object)->words;
    poll_for_idle_workers(collector, (int)rp_min(range.to - range.from, POLL_PERIOD));
    rp_visit_frames(make_scan_visitor(&scan), words + range.from, words + range.to);
  } else {
    scan_cards(&scan, range.object, range.from, range.to, true);
  }
  end_scan(&scan, range.object);
}

static void scan_object(RpCollector *collector, void *object, bool all_cards) {
  RpKind kind = rp_get_header((RpWord)object)->kind;
  if (IS_PARALLEL && kind == RP_CHUNK) {
    scan_range(collector, get_live_frames(collector, object));
    return;
  }
  Scan scan = begin_scan(collector, object);
  if (kind == RP_ARRAY || kind == RP_SMALL_ARRAY)
    scan_cards(&scan, object, 0, rp_count_cards(((RpArray *)object)->count), all_cards);
  else
    rp_visit_object(make_scan_visitor(&scan), object);
  end_scan(&scan, object);
}

static void scan_remembered_objects(RpCollector *collector, RpVector *objects) {
  while (objects->count)
    scan_object(collector, (void *)rp_vector_pop(objects), false);
}

static void trace_transitively(RpCollector *collector) {
  RpGreyLists *grey = &collector->local->grey;
  for (;;) {
    trace_grey_slots(collector);
    if (grey->objects.count) {
      RpWord *object = (RpWord *)rp_vector_pop(&grey->objects);
      const RpInfo *info = rp_get_header((RpWord)object);
      poll_for_idle_workers(collector, 1);
      if (rp_has_fixed_layout(info))
        add_grey_fields(collector, object, info, collector->major);
      else
        scan_object(collector, object, true);
    } else if (grey->ranges.count) {
      grey->ranges.count -= RP_WORDS_OF(RpGreyRange);
      scan_range(collector, *(RpGreyRange *)(grey->ranges.items + grey->ranges.count));
    } else if (!rp_scan_statics(collector)) {
      return;
    }
  }
}
