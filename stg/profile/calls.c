#include "stg/profile/calls.h"

static const char *const self_keys[RP_RESOURCES] = {"self_nanoseconds", "self_bytes"};
static const char *const total_keys[RP_RESOURCES] = {"nanoseconds", "bytes"};

static void add_amounts(json_t *entry, const char *const *keys, const RpWord *amounts) {
  for (RpResource resource = 0; resource < RP_RESOURCES; resource++)
    rp_json_add_integer(entry, keys[resource], (json_int_t)amounts[resource]);
}

// Returns the entry of `functions` for each frame, indexed by the frame's id.
static json_t **index_functions(const RpRecord *record, json_t *functions) {
  json_t **entries = RP_NEW(record->arena, json_t *, record->head.frame_count + 1);
  for (uint32_t id = 1; id <= record->head.call_count; id++) {
    uint32_t frame = record->calls[id].frame;
    if (entries[frame])
      continue;
    RpRecordedPosition position = record->frames[frame].position;
    const char *function = frame ? position.function : "(runtime)";
    entries[frame] = rp_json_get_or_insert(
        functions, rp_arena_printf(record->arena, "%s\n%s", function, position.file),
        json_pack("{s:s, s:s}", "function", function, "file", position.file));
    add_amounts(entries[frame], self_keys, (RpWord[RP_RESOURCES]){});
  }
  return entries;
}

// A recursive function's total counts the stack once, and its consecutive frames become one name.
static void add_stack(const RpRecord *record, json_t *stacks, json_t *const *entries, uint32_t id) {
  const RpWord *amounts = record->calls[id].amounts;
  add_amounts(entries[record->calls[id].frame], self_keys, amounts);
  g_autoptr(GPtrArray) path = g_ptr_array_new();
  g_autoptr(GString) key = g_string_new(nullptr);
  json_t *names = json_array();
  for (; id; id = record->calls[id].parent) {
    json_t *entry = entries[record->calls[id].frame];
    if (path->len && path->pdata[path->len - 1] == entry)
      continue;
    if (!g_ptr_array_find(path, entry, nullptr))
      add_amounts(entry, total_keys, amounts);
    g_ptr_array_add(path, entry);
    json_array_insert(names, 0, json_object_get(entry, "function"));
    g_string_append_printf(key, "%s\n", rp_json_get_string(entry, "function"));
  }
  add_amounts(rp_json_get_or_insert(stacks, key->str, json_pack("{s:o}", "frames", names)),
              total_keys, amounts);
}

void rp_add_call_stacks(json_t *profile, const RpRecord *record) {
  json_auto_t *functions = json_object();
  json_auto_t *stacks = json_object();
  json_t **entries = index_functions(record, functions);
  for (uint32_t id = 1; id <= record->head.call_count; id++)
    if (record->calls[id].amounts[RP_RESOURCE_NS] || record->calls[id].amounts[RP_RESOURCE_BYTES])
      add_stack(record, stacks, entries, id);
  json_object_set_new(profile, "functions",
                      rp_json_sort_descending(functions, self_keys[RP_RESOURCE_NS]));
  json_object_set_new(profile, "call_stacks",
                      rp_json_sort_descending(stacks, total_keys[RP_RESOURCE_NS]));
}
