#include "rts/observe/text_table.h"

#include <stdlib.h>
#include <string.h>

#include "reprise/base/failure.h"

// FNV-1a, made odd because a key must not be 0.
static RpWord hash_text(const char *text) {
  RpWord hash = 0xcbf29ce484222325;
  for (; *text; text++)
    hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
  return hash | 1;
}

RpWord rp_intern_text(RpCap *cap, RpTextTable *table, const char *text) {
  RpWord key = hash_text(text);
  for (const RpWord *number; (number = rp_map_find(&table->by_hash, key)); key += 2)
    if (strcmp(rp_get_text(table, *number), text) == 0)
      return *number;
  char *copy = strdup(text);
  if (!copy)
    rp_fail_out_of_memory(cap);
  rp_vector_push(cap, &table->texts, (RpWord)copy);
  rp_map_insert(cap, &table->by_hash, key, table->texts.count);
  return table->texts.count;
}

void rp_free_text_table(RpTextTable *table) {
  for (size_t i = 0; i < table->texts.count; i++)
    free((void *)table->texts.items[i]);
  rp_vector_free(&table->texts);
  rp_map_free(&table->by_hash);
}
