#include "rts/gc/compact.h"

#include <string.h>

#include "rts/base/trace.h"
#include "rts/gc/marks.h"
#include "rts/gc/tasks.h"

enum {
  // A prefix of the old space stays in place if at most 1 / MAX_GARBAGE_DIVISOR of it is garbage.
  MAX_GARBAGE_DIVISOR = 12,
  REGION_BLOCKS = 512,
  REGION_WORDS = REGION_BLOCKS * RP_BLOCK_WORDS,
};

// A region owns the objects from its `first_index` up to that of the next region.
typedef struct Region {
  size_t first_index;
  size_t live_words;           // of its blocks
  size_t preceding_live_words; // of all earlier blocks
  bool has_moved;
} Region;

// What a pointer update needs. The hot loop keeps a copy in registers.
typedef struct Relocation {
  const RpMarkBlock *marks;
  RpWord old_start;
  RpRange moving;
} Relocation;

typedef struct Compaction {
  RpHeap *heap;
  Region *regions; // followed by an empty one at the top of the old space
  size_t region_count;
  size_t block_count;
  size_t prefix_garbage_words;
  const RpGreyRange *large_parts;
  size_t large_part_count;
  Relocation relocation;
} Compaction;

static size_t get_end_block(const Compaction *compaction, size_t region_index) {
  return rp_min((region_index + 1) * REGION_BLOCKS, compaction->block_count);
}

// ---- Planning

static void summarise_region([[maybe_unused]] RpCap *cap, void *context, size_t region_index) {
  const Compaction *compaction = context;
  const RpMarkBlock *marks = compaction->heap->marks;
  size_t first_block = region_index * REGION_BLOCKS;
  size_t live_words = 0;
  for (size_t i = first_block, end = get_end_block(compaction, region_index); i < end; i++)
    live_words += (size_t)__builtin_popcountll(marks[i].bits);
  compaction->regions[region_index] =
      (Region){.first_index = region_index * REGION_WORDS + marks[first_block].overlap_words,
               .live_words = live_words};
}

// Returns the number of live words in the old space.
static size_t sum_live_words(const Compaction *compaction, size_t old_words) {
  size_t live_words = 0;
  for (size_t i = 0; i < compaction->region_count; i++) {
    compaction->regions[i].preceding_live_words = live_words;
    live_words += compaction->regions[i].live_words;
  }
  compaction->regions[compaction->region_count] = (Region){.first_index = old_words};
  return live_words;
}

static bool is_dense(size_t words, size_t live_words) {
  return words - live_words <= words / MAX_GARBAGE_DIVISOR;
}

// Returns the length of the dense prefix in words, and sets `prefix_garbage_words`. The prefix ends
// with a fully marked block.
static size_t find_dense_prefix(Compaction *compaction) {
  size_t prefix_words = 0;
  for (size_t region_index = compaction->region_count; !prefix_words && region_index--;) {
    size_t live_words = compaction->regions[region_index].preceding_live_words;
    if (!is_dense(region_index * REGION_WORDS, live_words))
      continue;
    size_t end = get_end_block(compaction, region_index);
    for (size_t i = region_index * REGION_BLOCKS; i < end; i++) {
      uint64_t bits = compaction->heap->marks[i].bits;
      live_words += (size_t)__builtin_popcountll(bits);
      if (bits == UINT64_MAX && is_dense((i + 1) * RP_BLOCK_WORDS, live_words)) {
        prefix_words = (i + 1) * RP_BLOCK_WORDS;
        compaction->prefix_garbage_words = prefix_words - live_words;
      }
    }
  }
  return prefix_words;
}

static void assign_destinations([[maybe_unused]] RpCap *cap, void *context, size_t region_index) {
  const Compaction *compaction = context;
  RpHeap *heap = compaction->heap;
  size_t end = get_end_block(compaction, region_index);
  if (end * RP_BLOCK_WORDS <= rp_get_mark_index(heap, compaction->relocation.moving.start))
    return;
  RpWord *destination = heap->old.start + compaction->prefix_garbage_words +
                        compaction->regions[region_index].preceding_live_words;
  RpMarkBlock *marks = heap->marks;
  for (size_t i = region_index * REGION_BLOCKS; i < end; i++) {
    marks[i].destination = destination;
    destination += __builtin_popcountll(marks[i].bits);
  }
}

// ---- Updating pointers and moving objects

RP_INLINE RpWord compute_new_address(const Relocation *relocation, RpWord pointer) {
  if (!rp_range_contains(relocation->moving, pointer))
    return pointer;
  size_t index = (pointer - relocation->old_start) / sizeof(RpWord);
  const RpMarkBlock *block = &relocation->marks[index / RP_BLOCK_WORDS];
  uint64_t preceding_bits = block->bits & (((uint64_t)1 << index % RP_BLOCK_WORDS) - 1);
  return (RpWord)(block->destination + __builtin_popcountll(preceding_bits)) + RP_TAG(pointer);
}

RP_INLINE void update_slot(void *relocation, RpWord *slot) {
  if (rp_range_contains(((const Relocation *)relocation)->moving, *slot))
    *slot = compute_new_address(relocation, *slot);
}

RP_INLINE RpVisitor make_update_visitor(Relocation *relocation) {
  return (RpVisitor){.visit_slot = update_slot, .context = relocation};
}

// Returns the index of the first marked word at or after `index`, or an index ≥ `end` if there is
// none.
RP_INLINE size_t find_next_marked(const RpMarkBlock *marks, size_t index, size_t end) {
  while (index < end) {
    uint64_t bits = marks[index / RP_BLOCK_WORDS].bits >> index % RP_BLOCK_WORDS;
    if (RP_LIKELY(bits & 1))
      break;
    if (bits)
      return index + (size_t)__builtin_ctzll(bits);
    index = (index / RP_BLOCK_WORDS + 1) * RP_BLOCK_WORDS;
  }
  return index;
}

[[gnu::noinline]] static void update_and_slide(Relocation relocation, size_t index, size_t end) {
  RpWord *start = (RpWord *)relocation.old_start;
  while ((index = find_next_marked(relocation.marks, index, end)) < end) {
    RpWord *object = start + index;
    size_t size_words = rp_get_object_words(object);
    RP_ASSERT(rp_is_marked(relocation.marks, index + size_words - 1),
              "a live object is marked to its end");
    rp_visit_object(make_update_visitor(&relocation), object);
    RpWord *destination = (RpWord *)compute_new_address(&relocation, (RpWord)object);
    if (destination != object)
      rp_copy_words(destination, object, size_words);
    index += size_words;
  }
}

// The top of the old space maps to itself, which overestimates the last region's destination.
static size_t compute_new_index(const Compaction *compaction, size_t index) {
  const RpHeap *heap = compaction->heap;
  return rp_get_mark_index(
      heap, compute_new_address(&compaction->relocation, (RpWord)(heap->old.start + index)));
}

// Waits for the earlier regions whose objects lie in the destination of `region`. Tasks start in
// order, so those regions are already in progress.
static void wait_for_destination(RpCap *cap, const Compaction *compaction, const Region *region) {
  size_t from = compute_new_index(compaction, region[0].first_index);
  size_t to = compute_new_index(compaction, region[1].first_index);
  const Region *other = &compaction->regions[from / REGION_WORDS];
  while (other->first_index > from)
    other--;
  for (; other < region && other->first_index < to; other++)
    for (unsigned attempt_count = 0; !RP_LOAD_ACQUIRE(other->has_moved);)
      rp_back_off(cap, &attempt_count);
}

static void compact_region(RpCap *cap, const Compaction *compaction, Region *region) {
  if (region[0].first_index < region[1].first_index) {
    wait_for_destination(cap, compaction, region);
    update_and_slide(compaction->relocation, region[0].first_index, region[1].first_index);
  }
  RP_STORE_RELEASE(region->has_moved, true);
}

static void update_object(Relocation *relocation, void *object) {
  rp_visit_object(make_update_visitor(relocation), object);
}

static void update_local_heap(Relocation relocation, RpLocalHeap *local) {
  for (RpWord *object = local->survivors.start; object < local->survivors.top;
       object += rp_get_object_words(object))
    update_object(&relocation, object);
  RpVisitor visitor = make_update_visitor(&relocation);
  rp_visit_slots(visitor, local->remembered_slots.items, local->remembered_slots.count);
  rp_visit_slots(visitor, local->remembered_objects.items, local->remembered_objects.count);
}

static bool is_array(const void *object) {
  RpKind kind = rp_get_header((RpWord)object)->kind;
  return kind == RP_ARRAY || kind == RP_SMALL_ARRAY;
}

// Divides an array into ranges of elements. Any other object is one part.
static void add_large_parts(RpCap *cap, RpVector *parts, void *object) {
  size_t count = is_array(object) ? ((RpArray *)object)->count : 1;
  for (size_t from = 0; from < count; from += REGION_WORDS)
    rp_push_grey_range(cap, parts, (RpGreyRange){object, from, rp_min(from + REGION_WORDS, count)});
}

static void list_large_parts(RpCap *cap, Compaction *compaction) {
  const RpLargeSpace *large = &compaction->heap->large;
  RpVector *parts = &compaction->heap->compaction_parts;
  for (size_t page = large->frontier; page < large->end_page; page += large->runs[page].page_count)
    if (large->runs[page].state == RP_RUN_OLD && !large->runs[page].pinned)
      add_large_parts(cap, parts, rp_get_page_address(large, page));
  compaction->large_parts = (const RpGreyRange *)parts->items;
  compaction->large_part_count = parts->count / RP_WORDS_OF(RpGreyRange);
}

static void update_large_part(Relocation relocation, RpGreyRange part) {
  if (is_array(part.object))
    rp_visit_slots(make_update_visitor(&relocation), ((RpArray *)part.object)->elements + part.from,
                   part.to - part.from);
  else
    update_object(&relocation, part.object);
}

// The tasks are the capabilities, then the parts of large objects, and then the regions.
static void run_update_task(RpCap *cap, void *context, size_t index) {
  const Compaction *compaction = context;
  size_t first_part = cap->runtime->cap_count;
  size_t first_region = first_part + compaction->large_part_count;
  if (index < first_part)
    update_local_heap(compaction->relocation, cap->runtime->caps[index]->local_heap);
  else if (index < first_region)
    update_large_part(compaction->relocation, compaction->large_parts[index - first_part]);
  else
    compact_region(cap, compaction, &compaction->regions[index - first_region]);
}

static void update_roots(RpCap *cap, Relocation relocation) {
  RpVisitor visitor = make_update_visitor(&relocation);
  RpAddressMap *cafs = &cap->heap->statics.cafs;
  for (size_t i = 0; i < cafs->capacity; i++)
    update_slot(&relocation, &cafs->entries[i].value);
  rp_visit_roots(cap, visitor);
  cap->runtime->collector_client->visit_weak_roots(cap, visitor);
}

static void clear_marks([[maybe_unused]] RpCap *cap, void *context, size_t region_index) {
  const Compaction *compaction = context;
  size_t first_block = region_index * REGION_BLOCKS;
  memset(&compaction->heap->marks[first_block], 0,
         (get_end_block(compaction, region_index) - first_block) * sizeof(RpMarkBlock));
}

size_t rp_compact(RpCap *cap) {
  RpHeap *heap = cap->heap;
  size_t old_words = rp_get_mark_index(heap, (RpWord)heap->old.top);
  size_t region_count = old_words / REGION_WORDS + 1;
  Compaction compaction = {
      .heap = heap,
      .regions = (Region *)rp_vector_extend(cap, &heap->compaction_regions,
                                            (region_count + 1) * RP_WORDS_OF(Region)),
      .region_count = region_count,
      .block_count = old_words / RP_BLOCK_WORDS + 1,
      .relocation = {.marks = heap->marks, .old_start = (RpWord)heap->old.start}};
  size_t old_bytes = old_words * sizeof(RpWord);
  // The passes over the mark bits alone touch much less memory than the old space has.
  size_t marks_bytes = compaction.block_count * sizeof(RpMarkBlock);
  rp_run_tasks(cap, summarise_region, &compaction, region_count, marks_bytes);
  size_t live_words = sum_live_words(&compaction, old_words);

  RpWord *new_top = heap->old.top;
  if (!is_dense(old_words, live_words)) {
    compaction.relocation.moving =
        rp_make_range(heap->old.start + find_dense_prefix(&compaction), heap->old.top);
    new_top = heap->old.start + compaction.prefix_garbage_words + live_words;
    rp_run_tasks(cap, assign_destinations, &compaction, region_count, marks_bytes);
    list_large_parts(cap, &compaction);
    rp_run_tasks(cap, run_update_task, &compaction,
                 cap->runtime->cap_count + compaction.large_part_count + region_count,
                 old_bytes + heap->large.old_bytes);
    update_roots(cap, compaction.relocation);
  }
  RP_TRACE(cap, gc, "compaction keeps %zu of %zu bytes, and moves a range of %zu",
           live_words * sizeof(RpWord), old_bytes, compaction.relocation.moving.size_bytes);
  rp_run_tasks(cap, clear_marks, &compaction, region_count, marks_bytes);
  heap->old.top = new_top;
  heap->compaction_regions.count = heap->compaction_parts.count = 0;
  return live_words * sizeof(RpWord);
}
