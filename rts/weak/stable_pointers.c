#include "rts/weak/stable_pointers.h"

#include "reprise/base/failure.h"
#include "reprise/heap/allocate.h"
#include "rts/base/base.h"

enum { INDEX_BITS = 31 };

typedef struct Entry {
  RpWord object; // 0 while the entry is free
  uint32_t generation;
  uint32_t next_free : INDEX_BITS; // an index plus 1, or 0
  uint32_t is_in_young_list : 1;
} Entry;

static const RpWord index_mask = ((RpWord)1 << INDEX_BITS) - 1;

static size_t count_entries(const RpStablePointers *table) {
  return table->entries.count / RP_WORDS_OF(Entry);
}

static Entry *get_entry(const RpStablePointers *table, size_t index) {
  return (Entry *)table->entries.items + index;
}

static size_t decode_index(const void *stable) {
  return ((RpWord)stable & index_mask) - 1;
}

static void *encode_stable_pointer(const RpStablePointers *table, size_t index) {
  return (void *)((RpWord)get_entry(table, index)->generation << INDEX_BITS | (index + 1));
}

static size_t allocate_entry(RpCap *cap, RpStablePointers *table) {
  if (table->first_free) {
    size_t index = table->first_free - 1;
    table->first_free = get_entry(table, index)->next_free;
    return index;
  }
  if (count_entries(table) == index_mask)
    rp_fail_out_of_memory(cap);
  *(Entry *)rp_vector_extend(cap, &table->entries, RP_WORDS_OF(Entry)) = (Entry){0};
  return count_entries(table) - 1;
}

static RpStablePointers *lock_table(RpCap *cap) {
  rp_lock(cap, &cap->runtime->tables_lock);
  return cap->runtime->stable_pointers;
}

static void unlock_table(RpCap *cap) {
  rp_unlock(cap, &cap->runtime->tables_lock);
}

void *rp_stable_pointer_new(RpCap *cap, RpWord object) {
  RpStablePointers *table = lock_table(cap);
  size_t index = allocate_entry(cap, table);
  Entry *entry = get_entry(table, index);
  entry->object = object;
  if (!entry->is_in_young_list)
    rp_vector_push(cap, &table->young, index);
  entry->is_in_young_list = true;
  void *stable = encode_stable_pointer(table, index);
  unlock_table(cap);
  return stable;
}

bool rp_stable_pointer_is_live(RpCap *cap, const void *stable) {
  const RpStablePointers *table = lock_table(cap);
  size_t index = decode_index(stable);
  bool is_live = index < count_entries(table) && get_entry(table, index)->object &&
                 encode_stable_pointer(table, index) == stable;
  unlock_table(cap);
  return is_live;
}

RpWord rp_stable_pointer_dereference(RpCap *cap, const void *stable) {
  RP_ASSERT(rp_stable_pointer_is_live(cap, stable), "a dereferenced stable pointer is live");
  RpWord object = get_entry(lock_table(cap), decode_index(stable))->object;
  unlock_table(cap);
  return object;
}

void rp_stable_pointer_free(RpCap *cap, const void *stable) {
  RP_ASSERT(rp_stable_pointer_is_live(cap, stable), "a stable pointer is freed once");
  RpStablePointers *table = lock_table(cap);
  Entry *entry = get_entry(table, decode_index(stable));
  entry->object = 0;
  entry->generation++;
  entry->next_free = table->first_free;
  table->first_free = decode_index(stable) + 1;
  unlock_table(cap);
}

void rp_stable_pointers_before_collection(RpCap *cap, bool major) {
  cap->runtime->stable_pointers->in_minor_collection = !major;
}

// A minor collection visits only the entries in `young`; a major collection visits all entries.
static size_t count_visited_entries(const RpStablePointers *table) {
  return table->in_minor_collection ? table->young.count : count_entries(table);
}

static size_t get_visited_index(const RpStablePointers *table, size_t position) {
  return table->in_minor_collection ? table->young.items[position] : position;
}

void rp_stable_pointers_visit(RpCap *cap, RpVisitor visitor) {
  const RpStablePointers *table = cap->runtime->stable_pointers;
  for (size_t i = 0; i < count_visited_entries(table); i++)
    visitor.visit_slot(visitor.context, &get_entry(table, get_visited_index(table, i))->object);
}

// A major collection can make an old entry young, by removing an old indirection to a young object.
void rp_stable_pointers_after_collection(RpCap *cap) {
  RpStablePointers *table = cap->runtime->stable_pointers;
  size_t count = count_visited_entries(table);
  table->young.count = 0;
  for (size_t i = 0; i < count; i++) {
    size_t index = get_visited_index(table, i);
    Entry *entry = get_entry(table, index);
    entry->is_in_young_list = rp_is_young(cap, entry->object);
    if (entry->is_in_young_list)
      rp_vector_push(cap, &table->young, index);
  }
  table->in_minor_collection = false;
}

void rp_stable_pointers_destroy(RpStablePointers *table) {
  rp_vector_free(&table->entries);
  rp_vector_free(&table->young);
}
