#include "stg/profile/heap.h"

#include "reprise/object/object.h"

// A structure has at least 1 / STRUCTURE_DIVISOR of the live heap. A stack has at least
// 1 / STACK_DIVISOR, and smaller ones are added to their parents.
enum { STRUCTURE_DIVISOR = 100, STACK_DIVISOR = 2000 };

// A retainer is the start of a structure if its own objects are 1 / OWN_DIVISOR of what it retains.
enum { OWN_DIVISOR = 10 };

// The sums over a retainer and its descendants.
typedef struct Subtree {
  RpWord bytes;
  RpWord object_count;
  RpWord largest_child_bytes;
  RpWord small_children_bytes; // of those that are too small for a stack of their own
  bool is_in_structure;
} Subtree;

// Subtree 0 is the whole heap.
static Subtree *sum_subtrees(const RpRecord *record) {
  Subtree *subtrees = RP_NEW(record->arena, Subtree, record->head.retainer_count + 1);
  for (uint32_t id = record->head.retainer_count; id; id--) {
    const RpRetainerRecord *retainer = &record->retainers[id].counts;
    Subtree *subtree = &subtrees[id];
    Subtree *parent = &subtrees[retainer->parent];
    subtree->bytes += retainer->bytes;
    subtree->object_count += retainer->object_count;
    parent->bytes += subtree->bytes;
    parent->object_count += subtree->object_count;
    parent->largest_child_bytes = MAX(parent->largest_child_bytes, subtree->bytes);
  }
  for (uint32_t id = 1; id <= record->head.retainer_count; id++)
    if (subtrees[id].bytes <= subtrees[0].bytes / STACK_DIVISOR)
      subtrees[record->retainers[id].counts.parent].small_children_bytes += subtrees[id].bytes;
  return subtrees;
}

static const char *get_name_prefix(const RpRetainerRecord *retainer, RpKind kind) {
  if (retainer->is_caf)
    return "top-level value ";
  if (kind == RP_THUNK || kind == RP_SELECTOR)
    return "thunk of ";
  if (kind == RP_FUNCTION)
    return "closure of ";
  // A block with a parent is code that a safepoint has suspended; the others are roots.
  return kind == RP_FRAME || (kind == RP_BLOCK && retainer->parent) ? "frame of " : "";
}

static const char *format_retainer_name(const RpRecord *record, uint32_t id) {
  const RpRetainerRecord *retainer = &record->retainers[id].counts;
  const RpRecordedFrame *frame = &record->frames[retainer->frame];
  return rp_arena_printf(record->arena, "%s%s", get_name_prefix(retainer, frame->counts.kind),
                         frame->position.function);
}

static json_t *describe_path(const RpRecord *record, uint32_t id) {
  json_t *path = json_array();
  for (const char *variable = ""; id; id = record->retainers[id].counts.parent) {
    const RpRecordedRetainer *retainer = &record->retainers[id];
    RpRecordedPosition position = record->frames[retainer->counts.frame].position;
    json_array_insert_new(
        path, 0,
        json_pack("{s:s, s:s, s:s, s:I}", "name", format_retainer_name(record, id), "location",
                  *position.file ? rp_format_recorded_position(record, position) : "", "variable",
                  variable, "objects", (json_int_t)retainer->counts.object_count));
    variable = retainer->variable;
  }
  return path;
}

// On each path from a root, the structure starts where the bytes stop being mostly further down.
static json_t *describe_structures(const RpRecord *record, Subtree *subtrees) {
  json_auto_t *structures = json_object();
  RpWord min_bytes = MAX(subtrees[0].bytes / STRUCTURE_DIVISOR, 1);
  for (uint32_t id = 1; id <= record->head.retainer_count; id++) {
    const RpRetainerRecord *retainer = &record->retainers[id].counts;
    Subtree *subtree = &subtrees[id];
    subtree->is_in_structure = subtrees[retainer->parent].is_in_structure;
    if (subtree->is_in_structure || subtree->bytes < min_bytes ||
        (retainer->bytes < subtree->bytes / OWN_DIVISOR &&
         subtree->largest_child_bytes >= min_bytes))
      continue;
    subtree->is_in_structure = true;
    json_object_set_new(structures, rp_format_count(record->arena, id),
                        json_pack("{s:I, s:I, s:o}", "bytes", (json_int_t)subtree->bytes, "objects",
                                  (json_int_t)subtree->object_count, "path",
                                  describe_path(record, id)));
  }
  return rp_json_sort_descending(structures, "bytes");
}

static json_t *describe_stacks(const RpRecord *record, const Subtree *subtrees) {
  json_t *stacks = json_array();
  for (uint32_t id = 1; id <= record->head.retainer_count; id++) {
    const RpRetainerRecord *retainer = &record->retainers[id].counts;
    RpWord bytes = retainer->bytes + subtrees[id].small_children_bytes;
    if (!bytes || (retainer->parent && subtrees[id].bytes <= subtrees[0].bytes / STACK_DIVISOR))
      continue;
    json_t *names = json_array();
    for (uint32_t step = id; step; step = record->retainers[step].counts.parent)
      json_array_insert_new(names, 0, json_string(format_retainer_name(record, step)));
    json_array_append_new(stacks,
                          json_pack("{s:o, s:I}", "frames", names, "bytes", (json_int_t)bytes));
  }
  return stacks;
}

static void sort_bands(json_t *sample, const char *key) {
  json_object_set_new(sample, key, rp_json_sort_descending(json_object_get(sample, key), "bytes"));
}

// Returns the censuses, of which the first is the largest and the others are the history.
static json_t *describe_censuses(const RpRecord *record) {
  json_t *samples = json_array();
  json_t *sample = nullptr;
  for (uint32_t id = 1; id <= record->head.band_count; id++) {
    const RpRecordedBand *band = &record->bands[id];
    if (!sample || band->counts.sample != record->bands[id - 1].counts.sample) {
      sample = json_pack("{s:f, s:i, s:{}, s:{}}", "seconds", band->counts.seconds, "live_bytes", 0,
                         "by_type", "by_function");
      json_array_append_new(samples, sample);
    }
    json_t *bands =
        json_object_get(sample, band->counts.is_by_function ? "by_function" : "by_type");
    rp_json_add_integer(
        rp_json_get_or_insert(bands, band->label, json_pack("{s:s}", "name", band->label)), "bytes",
        (json_int_t)band->counts.bytes);
    if (!band->counts.is_by_function)
      rp_json_add_integer(sample, "live_bytes", (json_int_t)band->counts.bytes);
  }
  for (size_t i = 0; i < json_array_size(samples); i++) {
    sort_bands(json_array_get(samples, i), "by_type");
    sort_bands(json_array_get(samples, i), "by_function");
  }
  return samples;
}

json_t *rp_describe_heap(const RpRecord *record) {
  json_t *samples = describe_censuses(record);
  json_t *heap = json_pack("{s:b}", "overflowed", record->head.has_heap_overflowed);
  json_object_update(heap, json_array_get(samples, 0));
  json_array_remove(samples, 0);
  Subtree *subtrees = sum_subtrees(record);
  json_object_set_new(heap, "structures", describe_structures(record, subtrees));
  json_object_set_new(heap, "stacks", describe_stacks(record, subtrees));
  json_object_set_new(heap, "samples", samples);
  return heap;
}
