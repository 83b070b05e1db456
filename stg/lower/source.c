#include "stg/lower/source.h"

#include <string.h>

#include "reprise/object/source.h"

typedef struct StringTable {
  RpLowerer *lowerer;
  GString *texts;
  GHashTable *offsets; // from a file name to its offset in `texts`
} StringTable;

// Returns the offset of `text` in the table.
static size_t append_text(StringTable *table, const char *text) {
  size_t offset = table->texts->len;
  g_string_append_len(table->texts, text, (gssize)strlen(text) + 1);
  return offset;
}

static size_t get_file_offset(StringTable *table, const char *file) {
  void *offset;
  if (!g_hash_table_lookup_extended(table->offsets, file, nullptr, &offset)) {
    offset = GSIZE_TO_POINTER(append_text(table, file));
    g_hash_table_insert(table->offsets, (void *)file, offset);
  }
  return GPOINTER_TO_SIZE(offset);
}

static size_t add_descriptor(StringTable *table, const RpInfoPlan *info) {
  RpLowerer *lowerer = table->lowerer;
  RpPosition position = info->position;
  size_t file_offset = get_file_offset(table, position.file);
  size_t name_offset = append_text(table, position.function);
  append_text(table, RP_TEXT(lowerer, "%zu %u %u", name_offset - file_offset, position.line,
                             position.column));
  for (uint32_t i = 0; i < MIN(info->size_words - 1, RP_MAX_NAMED_WORDS); i++) {
    const RpVar *var = i < info->words.count ? info->words.items[i] : nullptr;
    append_text(table, var ? rp_get_source_name(lowerer->arena, var->name) : "");
  }
  return name_offset;
}

bool rp_has_source_descriptor(const RpLowerer *lowerer, const RpInfoPlan *info) {
  return !lowerer->module->names_only && !(info->position.names_only && info->position.is_own) &&
         info->position.file;
}

RpDataWord *rp_define_source_descriptors(RpLowerer *lowerer) {
  g_autoptr(GHashTable) offsets = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) texts = g_string_new(nullptr);
  StringTable table = {lowerer, texts, offsets};
  RpLabel *label = rp_new_label(lowerer->machine, nullptr, RP_LINK_PRIVATE);
  RpDataWord *names = RP_NEW(lowerer->arena, RpDataWord, lowerer->infos->len);
  for (guint i = 0; i < lowerer->infos->len; i++) {
    const RpInfoPlan *info = lowerer->infos->pdata[i];
    names[i] = rp_has_source_descriptor(lowerer, info)
                   ? (RpDataWord){label, add_descriptor(&table, info)}
                   : (RpDataWord){rp_get_string(lowerer->machine, info->position.function), 0};
  }
  rp_define_bytes(lowerer->machine, label,
                  (RpBytes){rp_arena_copy(lowerer->arena, texts->str, texts->len + 1), texts->len});
  return names;
}
