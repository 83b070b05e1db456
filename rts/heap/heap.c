#include "rts/heap/heap.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rts/base/cgroup.h"
#include "rts/base/memory_limits.h"

enum {
  HUGE_PAGE_BYTES = 2 << 20,
  // The bound on allocation between two heap checks. The compiler's limits keep generated code
  // below half of it.
  NURSERY_SLACK_BYTES = 32 << 20,
  MIN_SPACE_BYTES = 16 << 20,
  // Under a mapping limit, an embedded runtime reserves this fraction, to leave space for its host
  // and for other runtimes.
  HOST_SHARE_DIVISOR = 16,
  // This fraction of a mapping limit is left for malloc, C stacks and shared libraries.
  HEADROOM_DIVISOR = 6,
  // The mark bits and the run table take less than this fraction of the space that they describe.
  TABLES_DIVISOR = 28,
};

static RpRange allocate_range(char **next, size_t size_bytes) {
  RpRange range = {(RpWord)*next, size_bytes};
  *next += size_bytes;
  return range;
}

static RpSpace make_empty_space(RpWord start, size_t size_bytes) {
  return (RpSpace){(RpWord *)start, (RpWord *)start, (RpWord *)(start + size_bytes)};
}

// Huge pages avoid most page faults and TLB misses. The first HUGE_PAGE_BYTES are excluded, so that
// a space that stays small uses none.
static void advise_huge_pages(void *start, const void *end) {
  char *second_page = (char *)start + HUGE_PAGE_BYTES;
  madvise(second_page, rp_make_range(second_page, end).size_bytes, MADV_HUGEPAGE);
}

static size_t get_nursery_space_bytes(const RpHeap *heap) {
  return rp_round_up(heap->max_nursery_bytes + NURSERY_SLACK_BYTES, HUGE_PAGE_BYTES);
}

// The last copy may write past the end of its object.
static size_t get_survivor_space_bytes(const RpHeap *heap) {
  return rp_round_up(rp_get_ageing_bytes(heap->max_nursery_bytes) + RP_PAGE_BYTES, HUGE_PAGE_BYTES);
}

static size_t get_all_nurseries_bytes(const RpHeap *heap) {
  return ((size_t)(heap->partition_count - 1) << heap->nursery_shift) +
         get_nursery_space_bytes(heap);
}

static size_t get_all_survivors_bytes(const RpHeap *heap) {
  return heap->partition_count * get_survivor_space_bytes(heap);
}

// The size of the mapping without the old and large spaces and their tables.
static size_t get_fixed_bytes(const RpHeap *heap) {
  return HUGE_PAGE_BYTES + get_all_nurseries_bytes(heap) + 2 * get_all_survivors_bytes(heap);
}

// `space_bytes` is for the old and the large space together.
static bool reserve_address_space(RpHeap *heap, size_t space_bytes) {
  size_t marks_bytes = (space_bytes / sizeof(RpWord) / RP_BLOCK_WORDS + 1) * sizeof(RpMarkBlock);
  size_t runs_bytes = space_bytes / RP_PAGE_BYTES * sizeof(RpRun);
  size_t size_bytes = get_fixed_bytes(heap) + space_bytes + marks_bytes + runs_bytes;
  char *mapping = mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED)
    return false;
  heap->mapping = (RpRange){(RpWord)mapping, size_bytes};

  // Copying may read a few words before an object, so a mapped page precedes the first object.
  char *next = (char *)rp_round_up((size_t)mapping + 1, HUGE_PAGE_BYTES);
  heap->old = make_empty_space(allocate_range(&next, space_bytes).start, space_bytes);
  heap->survivors = allocate_range(&next, get_all_survivors_bytes(heap));
  heap->nurseries = allocate_range(&next, get_all_nurseries_bytes(heap));
  heap->next_survivors = allocate_range(&next, get_all_survivors_bytes(heap));
  heap->objects = rp_make_range(heap->old.start, next);
  heap->old_high_water = heap->old.start;
  heap->marks = (RpMarkBlock *)next;
  rp_large_init(&heap->large, rp_make_range(heap->old.start, heap->old.end),
                (RpRun *)(next + marks_bytes));

  advise_huge_pages(heap->old.start, (char *)heap->old.end - HUGE_PAGE_BYTES);
  return true;
}

// A program can add capabilities at any time, so this is tried first if address space is unlimited.
static bool reserve_for_max_capabilities(RpHeap *heap, size_t space_bytes) {
  unsigned partition_count = heap->partition_count;
  heap->partition_count = RP_MAX_CAPABILITIES;
  if (reserve_address_space(heap, space_bytes))
    return true;
  heap->partition_count = partition_count;
  return false;
}

// Under a mapping limit, an embedded runtime or a program with -M reserves only what it needs.
static size_t get_requested_bytes(const RpOptions *options, RpMappingLimit limit) {
  size_t physical_bytes = rp_get_physical_memory_bytes();
  if (limit.total_bytes == SIZE_MAX || !(options->embedded || options->max_heap_bytes))
    return physical_bytes;
  size_t share_bytes = options->embedded ? limit.total_bytes / HOST_SHARE_DIVISOR : 0;
  return rp_min(physical_bytes, rp_max(share_bytes, MIN_SPACE_BYTES + 2 * options->max_heap_bytes));
}

static size_t get_max_space_bytes(const RpHeap *heap, RpMappingLimit limit) {
  size_t size_bytes = limit.unused_bytes - limit.unused_bytes / HEADROOM_DIVISOR;
  size_bytes -= rp_min(size_bytes, get_fixed_bytes(heap));
  return rp_max(size_bytes - size_bytes / TABLES_DIVISOR, MIN_SPACE_BYTES);
}

// The young spaces count towards the limit of a cgroup too.
static size_t get_cgroup_capacity_bytes(const RpHeap *heap, unsigned cap_count) {
  size_t limit_bytes = rp_read_cgroup_limit_bytes(RP_OWN_CGROUPS);
  return limit_bytes - rp_min(limit_bytes / 2, 2 * heap->max_nursery_bytes * cap_count);
}

bool rp_heap_init(RpHeap *heap, const RpOptions *options) {
  unsigned cap_count = options->capability_count ?: 1;
  *heap = (RpHeap){.partition_count = cap_count,
                   .nursery_bytes = options->nursery_bytes,
                   .max_nursery_bytes = options->max_nursery_bytes};
  while ((size_t)1 << heap->nursery_shift < get_nursery_space_bytes(heap))
    heap->nursery_shift++;
  RpMappingLimit limit = rp_get_mapping_limit();
  size_t requested_bytes = get_requested_bytes(options, limit);
  // Twice the request, so that fragmentation of the large space cannot starve the old space.
  size_t space_bytes =
      rp_round_up(rp_min(2 * requested_bytes, get_max_space_bytes(heap, limit)), HUGE_PAGE_BYTES);
  bool is_reserved =
      limit.total_bytes == SIZE_MAX && reserve_for_max_capabilities(heap, space_bytes);
  // A sanitizer or strict overcommit accounting may allow less.
  while (!is_reserved && !reserve_address_space(heap, space_bytes)) {
    if (space_bytes <= MIN_SPACE_BYTES)
      return false;
    space_bytes = rp_round_up(space_bytes / 2, HUGE_PAGE_BYTES);
  }
  size_t reserved_bytes = rp_min(requested_bytes, space_bytes);
  heap->capacity_bytes = rp_min(reserved_bytes, get_cgroup_capacity_bytes(heap, cap_count));
  // With swap, -M may usefully exceed the limit of the cgroup.
  heap->limit_bytes = options->max_heap_bytes
                          ? rp_min(options->max_heap_bytes, reserved_bytes - reserved_bytes / 8)
                          : heap->capacity_bytes - heap->capacity_bytes / 8;
  rp_schedule_major_collection(heap, options, options->min_old_growth_bytes);
  return true;
}

void rp_schedule_major_collection(RpHeap *heap, const RpOptions *options, size_t growth_bytes) {
  size_t old_bytes = rp_get_old_generation_bytes(heap);
  size_t suggested_bytes = options->suggested_heap_bytes == SIZE_MAX
                               ? heap->major_threshold_bytes
                               : options->suggested_heap_bytes;
  growth_bytes = rp_max(growth_bytes, suggested_bytes - rp_min(suggested_bytes, old_bytes));
  // Near `limit_bytes`, collections would become ever more frequent and free ever less, so allow a
  // growth of at least 1/16 of the limit.
  size_t max_growth_bytes =
      rp_max(heap->limit_bytes - rp_min(heap->limit_bytes, old_bytes), heap->limit_bytes / 16);
  heap->major_threshold_bytes = old_bytes + rp_min(growth_bytes, max_growth_bytes);
  heap->major_threshold_unused_bytes = rp_get_unused_bytes(heap) / 4;
}

static RpSpace attach_partition(RpWord start, size_t size_bytes) {
  RpSpace space = make_empty_space(start, size_bytes);
  advise_huge_pages(space.start, space.end);
  return space;
}

bool rp_attach_to_heap(RpCap *cap) {
  RpHeap *heap = cap->runtime->heap;
  size_t index = cap->index;
  if (index >= heap->partition_count)
    return false;
  RpLocalHeap *local = aligned_alloc(alignof(RpLocalHeap), sizeof(RpLocalHeap));
  if (!local)
    return false;
  size_t survivor_bytes = get_survivor_space_bytes(heap);
  *local = (RpLocalHeap){
      .nursery = attach_partition(heap->nurseries.start + (index << heap->nursery_shift),
                                  get_nursery_space_bytes(heap)),
      .survivors = attach_partition(heap->survivors.start + index * survivor_bytes, survivor_bytes),
      .next_survivors =
          attach_partition(heap->next_survivors.start + index * survivor_bytes, survivor_bytes)};
  cap->heap = heap;
  cap->local_heap = local;
  cap->hp = local->nursery.start;
  cap->young = rp_make_range(heap->old.end, (char *)heap->objects.start + heap->objects.size_bytes);
  return true;
}

static void visit_grey_lists(RpGreyLists *grey, void (*visit)(RpVector *vector)) {
  visit(&grey->slots);
  visit(&grey->objects);
  visit(&grey->ranges);
}

static void visit_local_vectors(RpLocalHeap *local, void (*visit)(RpVector *vector)) {
  RpVector *vectors[] = {&local->remembered_slots, &local->remembered_objects,
                         &local->scanning_slots,   &local->scanning_objects,
                         &local->grey_statics,     &local->selectors};
  for (size_t i = 0; i < RP_COUNT_OF(vectors); i++)
    visit(vectors[i]);
  visit_grey_lists(&local->grey, visit);
}

static void visit_shared_vectors(RpHeap *heap, void (*visit)(RpVector *vector)) {
  visit_grey_lists(&heap->shared_grey, visit);
  visit(&heap->compaction_regions);
  visit(&heap->compaction_parts);
}

void rp_visit_heap_vectors(RpRuntime *runtime, void (*visit)(RpVector *vector)) {
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    visit_local_vectors(cap->local_heap, visit);
  }
  visit_shared_vectors(runtime->heap, visit);
}

void rp_detach_from_heap(RpCap *cap) {
  RpLocalHeap *local = cap->local_heap;
  if (!local)
    return;
  visit_local_vectors(local, rp_vector_free);
  rp_map_free(&local->reached_statics);
  free(local);
  cap->local_heap = nullptr;
}

void rp_heap_destroy(RpHeap *heap) {
  munmap((void *)heap->mapping.start, heap->mapping.size_bytes);
  rp_statics_destroy(&heap->statics);
  visit_shared_vectors(heap, rp_vector_free);
}

// Other capabilities write these fields with plain stores, and any recent value is acceptable.
[[gnu::no_sanitize("thread")]] size_t rp_get_heap_used_bytes(const RpRuntime *runtime) {
  const RpHeap *heap = runtime->heap;
  size_t used_bytes = (RpWord)RP_LOAD_RELAXED(heap->old.top) - (RpWord)heap->old.start +
                      heap->large.old_bytes + RP_LOAD_RELAXED(heap->large.young_bytes);
  RP_FOR_EACH_CAPABILITY(cap, runtime) {
    used_bytes += (RpWord)RP_LOAD_RELAXED(cap->hp) - (RpWord)cap->local_heap->nursery.start +
                  rp_get_space_used_bytes(&cap->local_heap->survivors);
  }
  return used_bytes;
}

void rp_release_pages(void *start, void *end) {
  size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
  size_t from = rp_round_up((size_t)start, page_bytes);
  size_t to = (size_t)end & -page_bytes;
  if (from < to)
    madvise((void *)from, to - from, MADV_DONTNEED);
}
