#include "rts/gc/statics.h"

#include "rts/gc/parallel.h"

void rp_trace_young_cafs(RpCollector *collector) {
  RpStatics *statics = &collector->heap->statics;
  RpVector *young = &statics->young_cafs;
  size_t young_count = 0;
  for (size_t i = 0; i < young->count; i++) {
    RpCaf *caf = (RpCaf *)young->items[i];
    RpWord *value = rp_map_find(&statics->cafs, (RpWord)caf);
    rp_trace(collector, value);
    if (caf->info == &rp_indirection_info)
      caf->value = *value;
    if (rp_is_young(collector->cap, *value))
      young->items[young_count++] = young->items[i];
  }
  young->count = young_count;
}

void rp_add_grey_static(RpCollector *collector, RpWord pointer) {
  RpLocalHeap *local = collector->local;
  RpWord object = (RpWord)rp_untag(pointer);
  if (rp_map_find(&local->reached_statics, object))
    return;
  rp_map_insert(collector->cap, &local->reached_statics, object, 0);
  rp_vector_push(collector->cap, &local->grey_statics, object);
}

static void scan_caf(RpCollector *collector, const RpCaf *caf) {
  RpStatics *statics = &collector->heap->statics;
  const RpWord *entry = rp_map_find(&statics->cafs, (RpWord)caf);
  if (!entry) {
    rp_mark_static(collector, caf->thunk_info->static_references);
    return;
  }
  RpWord value = *entry;
  (collector->parallel ? rp_trace_as_worker : rp_trace)(collector, &value);
  rp_lock_collector(collector);
  if (!rp_map_find(&statics->reached_cafs, (RpWord)caf))
    rp_map_insert(collector->cap, &statics->reached_cafs, (RpWord)caf, value);
  rp_unlock_collector(collector);
}

static void scan_static(RpCollector *collector, const RpWord *object) {
  const RpInfo *info = rp_get_info((RpWord)object);
  if (info->kind == RP_CAF) {
    scan_caf(collector, (const RpCaf *)object);
  } else if (info->kind == RP_STATIC_REFERENCE_TABLE) {
    for (const RpWord *next = ((const RpStaticReferenceTable *)object)->objects; *next; next++)
      rp_mark_static(collector, *next);
  } else {
    for (size_t i = 1; i <= info->pointer_count; i++)
      rp_mark_static(collector, object[i]);
    rp_mark_static(collector, info->static_references);
  }
}

bool rp_scan_statics(RpCollector *collector) {
  RpVector *grey = &collector->local->grey_statics;
  bool has_work = grey->count > 0;
  while (grey->count)
    scan_static(collector, (const RpWord *)rp_vector_pop(grey));
  return has_work;
}

void rp_sweep_cafs(RpCollector *collector) {
  RpStatics *statics = &collector->heap->statics;
  RpAddressMap old_table = statics->cafs;
  statics->cafs = statics->reached_cafs;
  statics->reached_cafs = old_table;
  rp_map_clear(&statics->reached_cafs);
  RP_FOR_EACH_CAPABILITY(owner, collector->cap->runtime) {
    rp_map_clear(&owner->local_heap->reached_statics);
  }
  statics->young_cafs.count = 0;
  for (size_t i = 0; i < statics->cafs.capacity; i++) {
    RpMapEntry entry = statics->cafs.entries[i];
    if (entry.key && rp_is_young(collector->cap, entry.value))
      rp_vector_push(collector->cap, &statics->young_cafs, entry.key);
  }
}
