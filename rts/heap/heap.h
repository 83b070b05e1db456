// The heap layer: the spaces, allocation, the write barrier and the table of CAFs.
//
// Invariants
// - Allocation never collects, so C code needs no roots. It requests a collection instead.
// - An object is completely initialised before the next safepoint.
// - Each pointer from an old object to a young object is in a remembered set, by its slot or by its
//   object: Note [Remembered sets].
// - Large and pinned objects never move, and pinned objects hold no pointers.
// - The old space ends at or below the start of the large space.
// - Outside a collection, only its own capability changes an RpLocalHeap, and `old.top` and `large`
//   change only under `lock`.
//
// Note [The heap]
// ~~~~~~~~~~~~~~~
// A runtime reserves one address range, of which only the touched pages use memory. One comparison
// therefore tests whether a pointer belongs to a space.
//
//   ┌─────────────────────────────┬───────────┬─────────┬───────────┐
//   │ old ─►    unused   ◄─ large │ survivors │ nursery │ survivors │
//   └─────────────────────────────┴───────────┴─────────┴───────────┘
//                                 └───────────── young ─────────────┘
//
// The old and the large space grow towards each other, so under an address-space limit either space
// can use the whole gap. Each of the three young spaces has one fixed partition for each
// capability.
//
// The collector is generational, with survivor spaces as in Ungar (1984). Objects are allocated in
// the nursery. A collection copies the most recently allocated live objects to a survivor space. It
// promotes the other live objects of the nursery, and those of the other survivor space, to the top
// of the old space. An object that an old object points at is promoted eagerly, since it would be
// promoted eventually. The nursery lies between the survivor spaces, so from-space is always one
// contiguous range.
//
// A major collection also marks the old space and compacts it in place (rts/gc/compact.h), so the
// old space needs no copy reserve. Large and pinned objects never move (large.h). Any address
// outside the reservation is a static object (caf.h).
#pragma once

#include "reprise/heap/allocate.h"
#include "rts/base/base.h"
#include "rts/base/lock.h"
#include "rts/base/sizes.h"
#include "rts/heap/caf.h"
#include "rts/heap/large.h"

// The mark bits of 64 words of the old space, and the new address of the first marked word.
typedef struct RpMarkBlock {
  uint64_t bits;
  union {
    size_t overlap_words; // while marking: how far a range from an earlier block extends
    RpWord *destination;
  };
} RpMarkBlock;

enum { RP_BLOCK_WORDS = 64 };

// A nursery up to this size is likely to fit in the last-level cache.
enum { RP_CACHED_NURSERY_BYTES = 4 << 20 };

typedef struct RpSpace {
  RpWord *start;
  RpWord *top;
  RpWord *end;
} RpSpace;

// A part of an object: words of a chunk, or cards or elements of an array.
typedef struct RpGreyRange {
  void *object;
  size_t from;
  size_t to;
} RpGreyRange;

// The collector's work lists, kept between collections to reuse their memory.
typedef struct RpGreyLists {
  RpVector slots;
  RpVector objects;
  RpVector ranges; // of RpGreyRange
} RpGreyLists;

// The part of the heap that belongs to one capability.
struct RpLocalHeap {
  alignas(RP_CACHE_LINE_BYTES) RpSpace nursery; // its top is cap->hp outside a collection
  RpSpace survivors;
  RpSpace next_survivors;
  RpSpace promotion_buffer; // a part of the old space, for parallel collections
  char *pinned_top;         // the allocation pointer for small pinned objects, or NULL

  RpVector remembered_slots;
  RpVector remembered_objects;

  // The remaining fields are used during a collection.
  RpVector scanning_slots; // the remembered sets from before the collection
  RpVector scanning_objects;
  RpGreyLists grey;
  RpVector grey_statics;
  RpAddressMap reached_statics;
  RpVector selectors;
};

typedef struct RpHeap {
  RpRange mapping;
  RpRange objects;        // the part of the mapping that Note [The heap] shows
  RpSpace old;            // `end` is the end of the large space: see rp_get_unused_bytes
  RpWord *old_high_water; // pages from this address on use no memory
  RpMarkBlock *marks;
  RpLargeSpace large;
  RpLock lock;

  // Each range holds the partitions of all capabilities.
  RpRange nurseries;
  RpRange survivors;
  RpRange next_survivors;
  unsigned partition_count;
  unsigned nursery_shift; // nurseries are 2^nursery_shift bytes apart

  size_t nursery_bytes;     // the allocation of one capability between minor collections
  size_t max_nursery_bytes; // the upper bound of `nursery_bytes`
  size_t young_high_water_bytes;
  size_t copied_since_growth_bytes;
  size_t last_copied_bytes; // an estimate of how much each of the next collections will promote

  size_t major_threshold_bytes; // the size of the old generation that triggers a major collection
  size_t allocated_bytes_at_last_major;
  size_t major_threshold_unused_bytes; // so does rp_get_unused_bytes falling below this
  size_t capacity_bytes; // the available memory; the default limits are fractions of it
  size_t limit_bytes;

  RpStatics statics;
  RpGreyLists shared_grey; // the work that a parallel collection has not assigned
  RpVector compaction_regions;
  RpVector compaction_parts;
  // The counters of collections, and of copied, live and peak bytes. The other counters are in
  // each capability.
  RpStatistics statistics;
} RpHeap;

// Returns false if the address range cannot be reserved.
bool rp_heap_init(RpHeap *heap, const RpOptions *options);
void rp_heap_destroy(RpHeap *heap);

// Gives `cap` the partitions for cap->index in cap->runtime->heap, and sets its `heap`,
// `local_heap`, `hp` and `young`. All other capabilities must be stopped. Returns false if the heap
// has no such partition, or if memory is exhausted.
bool rp_attach_to_heap(RpCap *cap);
// Frees cap->local_heap, which may be NULL. The heap must not be collected afterwards, unless `cap`
// has never allocated and is not in runtime->caps.
void rp_detach_from_heap(RpCap *cap);

// Schedules the next major collection for when the old generation has grown by `growth_bytes`,
// adjusted for -H and for heap->limit_bytes.
void rp_schedule_major_collection(RpHeap *heap, const RpOptions *options, size_t growth_bytes);

// Calls `visit` with each of the remembered sets and work lists.
void rp_visit_heap_vectors(RpRuntime *runtime, void (*visit)(RpVector *vector));

// Returns the size of all objects that are allocated and not known to be garbage. The result is
// approximate while other capabilities run.
size_t rp_get_heap_used_bytes(const RpRuntime *runtime);

// Returns the whole pages between `start` and `end` to the OS. They read as zeroes afterwards.
void rp_release_pages(void *start, void *end);

RP_INLINE size_t rp_get_space_used_bytes(const RpSpace *space) {
  return (size_t)((char *)space->top - (char *)space->start);
}

RP_INLINE RpRange rp_make_range(const void *start, const void *end) {
  return (RpRange){(RpWord)start, (RpWord)end - (RpWord)start};
}

// Returns the size of the gap between the old and the large space.
RP_INLINE size_t rp_get_unused_bytes(const RpHeap *heap) {
  return heap->large.range.start - (RpWord)heap->old.top;
}

// Returns the size of the newest part of the nursery, whose live objects go to a survivor space.
// Earlier objects have already had time to die, and are promoted directly.
RP_INLINE size_t rp_get_ageing_bytes(size_t nursery_bytes) {
  enum { AGEING_DIVISOR = 4, MIN_AGEING_BYTES = 2 << 20 };
  return rp_max(nursery_bytes / AGEING_DIVISOR, MIN_AGEING_BYTES);
}

// Returns the part of the nursery of `cap` that rp_get_ageing_bytes describes, in a collection.
RP_INLINE RpRange rp_get_ageing_range(const RpCap *cap) {
  const RpSpace *nursery = &cap->local_heap->nursery;
  size_t size_bytes =
      rp_min(rp_get_space_used_bytes(nursery), rp_get_ageing_bytes(cap->heap->nursery_bytes));
  return (RpRange){(RpWord)nursery->top - size_bytes, size_bytes};
}

RP_INLINE void rp_push_grey_range(RpCap *cap, RpVector *ranges, RpGreyRange range) {
  *(RpGreyRange *)rp_vector_extend(cap, ranges, RP_WORDS_OF(RpGreyRange)) = range;
}

RP_INLINE size_t rp_get_old_generation_bytes(const RpHeap *heap) {
  return rp_get_space_used_bytes(&heap->old) + heap->large.old_bytes;
}

// Returns the whole nursery partition of `cap`, including its slack.
RP_INLINE RpRange rp_get_nursery_range(const RpCap *cap) {
  return rp_make_range(cap->local_heap->nursery.start, cap->local_heap->nursery.end);
}

// A collection is due when cap->hp exceeds the result.
RP_INLINE RpWord rp_get_nursery_limit(const RpCap *cap) {
  size_t size_bytes = cap->runtime->options.collect_always ? 0 : cap->heap->nursery_bytes;
  return (RpWord)cap->local_heap->nursery.start + size_bytes;
}

// Returns the index of the capability whose nursery partition holds `address`, or -1.
RP_INLINE int rp_find_nursery_index(const RpHeap *heap, RpWord address) {
  if (!rp_range_contains(heap->nurseries, address))
    return -1;
  return (int)((address - heap->nurseries.start) >> heap->nursery_shift);
}

// Another capability may lower the result at any time, but never to below an old object.
RP_INLINE RpWord rp_get_large_space_start(const RpHeap *heap) {
  return RP_LOAD_RELAXED(heap->large.range.start);
}

RP_INLINE bool rp_is_in_large_space(const RpHeap *heap, RpWord address) {
  return address < (RpWord)heap->old.end && address >= rp_get_large_space_start(heap);
}

// `address` must point at a heap object. A large object is young until it survives a collection.
RP_INLINE bool rp_is_old(const RpHeap *heap, RpWord address) {
  if (address >= (RpWord)heap->old.end)
    return false;
  return address < rp_get_large_space_start(heap) ||
         rp_get_run(&heap->large, address)->state == RP_RUN_OLD;
}
