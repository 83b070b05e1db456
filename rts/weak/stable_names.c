#include "rts/weak/stable_names.h"

#include "rts/base/base.h"
#include "rts/gc/trace.h"
#include "rts/heap/update.h"

static const RpInfo stable_name_info = {
    .size_words = RP_WORDS_OF(RpStableName), .kind = RP_STABLE_NAME, .name = "a stable name"};

static const RpWord *find_name(const RpStableNames *table, RpWord object) {
  const RpWord *name = rp_map_find(&table->old, object);
  return name ? name : rp_map_find(&table->young, object);
}

static RpWord add_name(RpCap *cap, RpStableNames *table, RpWord object) {
  RpStableName *name = rp_allocate(cap, RP_WORDS_OF(RpStableName));
  *name = (RpStableName){&stable_name_info, ++table->next_name_id};
  rp_map_insert(cap, &table->young, object, rp_tag_other(name));
  return rp_tag_other(name);
}

RpWord rp_get_stable_name(RpCap *cap, RpWord object) {
  RpStableNames *table = cap->runtime->stable_names;
  object = rp_skip_indirections(cap, object);
  rp_lock(cap, &cap->runtime->tables_lock);
  const RpWord *existing = find_name(table, object);
  RpWord name = existing ? *existing : add_name(cap, table, object);
  rp_unlock(cap, &cap->runtime->tables_lock);
  return name;
}

// A thunk's stable name is not transferred to its value, which may already have a stable name.
static bool has_entry_survived(RpCollector *collector, RpMapEntry *entry) {
  RpWord tag = RP_TAG(entry->key);
  return rp_has_survived(collector, &entry->key) && RP_TAG(entry->key) == tag &&
         rp_has_survived(collector, &entry->value);
}

static void extract_surviving_entries(RpCollector *collector, RpAddressMap *map,
                                      RpVector *survivors) {
  for (size_t i = 0; i < map->capacity; i++) {
    RpMapEntry entry = map->entries[i];
    if (entry.key && has_entry_survived(collector, &entry))
      *(RpMapEntry *)rp_vector_extend(collector->cap, survivors, RP_WORDS_OF(RpMapEntry)) = entry;
  }
  rp_map_free(map);
}

void rp_stable_names_sweep(RpCollector *collector) {
  RpStableNames *table = collector->cap->runtime->stable_names;
  if (collector->major)
    extract_surviving_entries(collector, &table->old, &table->moving);
  extract_surviving_entries(collector, &table->young, &table->moving);
}

void rp_stable_names_visit(RpCap *cap, RpVisitor visitor) {
  const RpVector *moving = &cap->runtime->stable_names->moving;
  rp_visit_slots(visitor, moving->items, moving->count);
}

void rp_stable_names_after_collection(RpCap *cap) {
  RpStableNames *table = cap->runtime->stable_names;
  while (table->moving.count) {
    RpWord name = rp_vector_pop(&table->moving);
    RpWord object = rp_vector_pop(&table->moving);
    bool young = rp_is_young(cap, object) || rp_is_young(cap, name);
    if (!find_name(table, object))
      rp_map_insert(cap, young ? &table->young : &table->old, object, name);
  }
}

void rp_stable_names_destroy(RpStableNames *table) {
  rp_map_free(&table->young);
  rp_map_free(&table->old);
  rp_vector_free(&table->moving);
}
