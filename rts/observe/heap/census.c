#include "rts/observe/heap/census.h"

#include <limits.h>
#include <sys/mman.h>

#include "reprise/control/control.h"
#include "reprise/object/source.h"
#include "rts/gc/gc.h"
#include "rts/heap/heap.h"
#include "rts/observe/observe.h"
#include "rts/observe/profile/stack_summary.h"
#include "rts/stack/chunk.h"

// Objects beyond these limits become children of the retainer OTHER_PATHS.
enum { MAX_DEPTH = 48, MAX_RETAINERS = 1 << 17 };

enum { TREE_ROOT, RUNNING_THREAD, RUNTIME_ROOTS, WEAK_ROOTS, OTHER_PATHS, FIXED_RETAINERS };

static const RpInfo fixed_infos[FIXED_RETAINERS] = {
    [TREE_ROOT] = {.kind = RP_BLOCK, .name = ""},
    [RUNNING_THREAD] = {.kind = RP_BLOCK, .name = "the running thread"},
    [RUNTIME_ROOTS] = {.kind = RP_BLOCK, .name = "the scheduler or a stable pointer"},
    [WEAK_ROOTS] = {.kind = RP_BLOCK, .name = "a weak pointer or a blocked thread"},
    [OTHER_PATHS] = {.kind = RP_BLOCK, .name = "a path that is too long to record"},
};

// The retainer that holds a pointer, and the index of the variable that it is in.
typedef struct Edge {
  uint32_t parent;
  uint32_t word;
} Edge;

typedef struct PendingObject {
  RpWord *object;
  Edge edge;
} PendingObject;

typedef struct Search {
  RpCap *cap;
  RpCensus census;
  RpVector next_level; // of PendingObject
  RpAddressMap visited_statics;
  RpAddressMap info_ids;
  RpAddressMap children; // from an edge and an info table to a retainer

  uint32_t parent;           // of the slots that are being visited
  const RpWord *named_words; // the closure or frame that has those slots, if they have names
} Search;

static size_t get_mark_bytes(const RpCensus *census) {
  return census->objects.size_bytes / sizeof(RpWord) / CHAR_BIT + 1;
}

static size_t get_mark_index(const RpCensus *census, RpWord pointer) {
  return (pointer - census->objects.start) / sizeof(RpWord);
}

bool rp_is_counted(const RpCensus *census, RpWord pointer) {
  size_t index = get_mark_index(census, pointer);
  return census->marks[index / CHAR_BIT] >> index % CHAR_BIT & 1;
}

// ---- The tree

static RpRetainer *get_retainer(const Search *search, size_t index) {
  return rp_get_retainer(&search->census.retainers, index);
}

static uint32_t add_retainer(Search *search, RpRetainer retainer) {
  RpVector *retainers = &search->census.retainers;
  *(RpRetainer *)rp_vector_extend(search->cap, retainers, RP_WORDS_OF(RpRetainer)) = retainer;
  return rp_count_retainers(retainers) - 1;
}

static uint32_t find_child(Search *search, Edge edge, const RpInfo *info, bool is_caf);

static uint32_t make_child(Search *search, Edge edge, const RpInfo *info, bool is_caf) {
  for (uint32_t index = edge.parent; index; index = get_retainer(search, index)->parent)
    if (get_retainer(search, index)->info == info && get_retainer(search, index)->is_caf == is_caf)
      return index;
  uint8_t depth = get_retainer(search, edge.parent)->depth + 1;
  if (edge.parent != OTHER_PATHS &&
      (depth > MAX_DEPTH || rp_count_retainers(&search->census.retainers) >= MAX_RETAINERS))
    return find_child(search, (Edge){.parent = OTHER_PATHS}, info, is_caf);
  return add_retainer(search, (RpRetainer){.info = info,
                                           .parent = edge.parent,
                                           .word = edge.word,
                                           .depth = depth,
                                           .is_caf = is_caf});
}

static uint32_t find_child(Search *search, Edge edge, const RpInfo *info, bool is_caf) {
  enum { PARENT_BITS = 22, WORD_BITS = 7 };
  static_assert(RP_MAX_NAMED_WORDS < 1 << WORD_BITS);
  const RpRetainer *parent = get_retainer(search, edge.parent);
  if (parent->info == info && parent->is_caf == is_caf)
    return edge.parent;
  RpWord info_id = rp_map_get_or_assign_id(search->cap, &search->info_ids, (RpWord)info + is_caf);
  RpWord key = (info_id << WORD_BITS | edge.word) << PARENT_BITS | edge.parent;
  const RpWord *existing = rp_map_find(&search->children, key);
  if (existing)
    return *existing;
  uint32_t child = make_child(search, edge, info, is_caf);
  rp_map_insert(search->cap, &search->children, key, child);
  return child;
}

static uint32_t count_object(Search *search, Edge edge, const RpInfo *info, size_t size_words) {
  uint32_t index = find_child(search, edge, info, false);
  get_retainer(search, index)->bytes += size_words * sizeof(RpWord);
  get_retainer(search, index)->object_count++;
  search->census.live_bytes += size_words * sizeof(RpWord);
  return index;
}

// ---- The search

// Returns whether `object` has to be scanned, which it does at most once.
static bool mark_object(Search *search, RpWord object) {
  RpCensus *census = &search->census;
  if (rp_range_contains(census->objects, object)) {
    bool is_new = !rp_is_counted(census, object);
    size_t index = get_mark_index(census, object);
    census->marks[index / CHAR_BIT] |= 1 << index % CHAR_BIT;
    return is_new;
  }
  const RpInfo *info = rp_get_header(object);
  if ((info->kind == RP_CONSTRUCTOR && !info->pointer_count) ||
      rp_map_find(&search->visited_statics, object))
    return false;
  rp_map_insert(search->cap, &search->visited_statics, object, 0);
  return true;
}

static void enqueue_object(Search *search, RpWord pointer, size_t word) {
  if (pointer && !rp_is_immediate(pointer) && mark_object(search, (RpWord)rp_untag(pointer)))
    *(PendingObject *)rp_vector_extend(search->cap, &search->next_level,
                                       RP_WORDS_OF(PendingObject)) =
        (PendingObject){rp_untag(pointer), {search->parent, word <= RP_MAX_NAMED_WORDS ? word : 0}};
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is RpVisitor's
static void visit_slot(void *context, RpWord *slot) {
  Search *search = context;
  enqueue_object(search, *slot, search->named_words ? (size_t)(slot - search->named_words) : 0);
}

static void visit_code(void *context, const RpInfo *info) {
  enqueue_object(context, info->static_references, 0);
}

// Returns a visitor for the slots of `words`, which is a frame, an object or NULL.
RP_INLINE RpVisitor begin_visit(Search *search, uint32_t parent, const RpWord *words) {
  search->parent = parent;
  search->named_words = words && rp_get_frame_info(words)->has_source ? words : nullptr;
  return (RpVisitor){.visit_slot = visit_slot, .visit_code = visit_code, .context = search};
}

// All frames of a stack or a continuation are children of its `owner`, whichever chunk they are in.
static void scan_frames(Search *search, uint32_t owner, RpWord *frame, const RpWord *end) {
  for (; frame < end; frame += rp_get_frame_words(frame)) {
    RpKind kind = rp_get_frame_info(frame)->kind;
    bool is_link = kind == RP_THAW_FRAME || kind == RP_UNDERFLOW_FRAME;
    uint32_t retainer = count_object(search, (Edge){.parent = owner},
                                     is_link ? &rp_chunk_info : rp_get_return_target(frame),
                                     rp_get_frame_words(frame));
    rp_visit_frames(begin_visit(search, is_link ? owner : retainer, frame), frame, frame + 1);
  }
}

static void scan_static_object(Search *search, PendingObject pending) {
  const RpInfo *info = rp_get_header((RpWord)pending.object);
  RpWord *caf_value = rp_map_find(&search->cap->heap->statics.cafs, (RpWord)pending.object);
  RpVisitor visitor = begin_visit(search, pending.edge.parent, nullptr);
  if (caf_value) {
    search->parent = find_child(search, pending.edge, ((RpCaf *)pending.object)->thunk_info, true);
    visit_slot(search, caf_value);
  } else if (info->kind == RP_CAF) {
    visit_code(search, ((RpCaf *)pending.object)->thunk_info);
  } else if (info->kind == RP_STATIC_REFERENCE_TABLE) {
    for (RpWord *slot = ((RpStaticReferenceTable *)pending.object)->objects; *slot; slot++)
      visit_slot(search, slot);
  } else {
    rp_visit_slots(visitor, pending.object + 1, info->pointer_count);
    visit_code(search, info);
  }
}

// The profiler gives chunks and continuations a header for each site, so their tables are replaced.
static void scan_heap_object(Search *search, PendingObject pending) {
  const RpInfo *info = rp_get_header((RpWord)pending.object);
  size_t size_words = rp_get_object_words(pending.object);
  if (info->kind == RP_CHUNK) {
    RpChunk *chunk = (RpChunk *)pending.object;
    count_object(search, (Edge){.parent = pending.edge.parent}, &rp_chunk_info,
                 size_words - (chunk->bottom - chunk->top));
    scan_frames(search, pending.edge.parent, chunk->words + chunk->top,
                chunk->words + chunk->bottom);
  } else if (info->kind == RP_CONTINUATION) {
    RpContinuation *continuation = (RpContinuation *)pending.object;
    uint32_t owner = count_object(search, pending.edge, &rp_continuation_info,
                                  size_words - rp_count_live_frame_words(continuation));
    scan_frames(search, owner, continuation->frames,
                continuation->frames + rp_count_live_frame_words(continuation));
  } else if (info->kind == RP_INDIRECTION) {
    // The next major collection removes the indirection, so it is not counted.
    search->parent = pending.edge.parent;
    enqueue_object(search, ((RpThunk *)pending.object)->payload, pending.edge.word);
  } else {
    uint32_t retainer = count_object(search, pending.edge, info, size_words);
    rp_visit_object(begin_visit(search, retainer, pending.object), pending.object);
  }
}

static void scan_pending_objects(Search *search) {
  RpVector level = {};
  while (search->next_level.count) {
    rp_vector_swap(&level, &search->next_level);
    search->next_level.count = 0;
    for (size_t i = 0; i < level.count; i += RP_WORDS_OF(PendingObject)) {
      PendingObject pending = *(PendingObject *)(level.items + i);
      if (rp_range_contains(search->census.objects, (RpWord)pending.object))
        scan_heap_object(search, pending);
      else
        scan_static_object(search, pending);
    }
  }
  rp_vector_free(&level);
}

// The samplers' weak pointers are hidden, since their objects may be garbage in the old generation.
static void enqueue_weak_roots(Search *search) {
  RpCap *cap = search->cap;
  RpWord sample_clock = cap->sample_clock;
  cap->sample_clock = 0;
  cap->runtime->collector_client->visit_weak_roots(cap, begin_visit(search, WEAK_ROOTS, nullptr));
  cap->sample_clock = sample_clock;
}

RpCensus rp_take_census(RpCap *cap) {
  Search search = {.cap = cap, .census.objects = cap->heap->objects};
  search.census.marks = mmap(nullptr, get_mark_bytes(&search.census), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (search.census.marks == MAP_FAILED)
    rp_fail_out_of_memory(cap);
  for (size_t i = 0; i < FIXED_RETAINERS; i++)
    add_retainer(&search, (RpRetainer){.info = &fixed_infos[i]});

  search.parent = RUNNING_THREAD;
  RP_FOR_EACH_CAPABILITY(each, cap->runtime) {
    enqueue_object(&search, (RpWord)each->chunk, 0);
  }
  rp_visit_roots(cap, begin_visit(&search, RUNTIME_ROOTS, nullptr));
  scan_pending_objects(&search);
  enqueue_weak_roots(&search);
  scan_pending_objects(&search);

  rp_vector_free(&search.next_level);
  rp_map_free(&search.visited_statics);
  rp_map_free(&search.info_ids);
  rp_map_free(&search.children);
  return search.census;
}

void rp_free_census(RpCensus *census) {
  munmap(census->marks, get_mark_bytes(census));
  rp_vector_free(&census->retainers);
}
