#include "stg/machine/machine.h"

#include <string.h>

#include "stg/util/containers.h"

static guint hash_literal(const void *key) {
  const RpBytes *bytes = key;
  g_autoptr(GBytes) view = g_bytes_new_static(bytes->data, bytes->length);
  return g_bytes_hash(view);
}

static gboolean is_same_literal(const void *left, const void *right) {
  const RpBytes *a = left;
  const RpBytes *b = right;
  return a->length == b->length && memcmp(a->data, b->data, a->length) == 0;
}

RpMachineModule *rp_machine_module_new(RpArena *arena) {
  RpMachineModule module = {.arena = arena,
                            .labels = rp_arena_list_new(arena),
                            .procedures = rp_arena_list_new(arena),
                            .data = rp_arena_list_new(arena),
                            .export_stubs = rp_arena_list_new(arena),
                            .named_labels = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                            .literals = rp_arena_table_new(arena, hash_literal, is_same_literal)};
  return rp_arena_copy(arena, &module, sizeof module);
}

RpLabel *rp_new_label(RpMachineModule *module, const char *name, RpLinkage linkage) {
  RpLabel *label = RP_NEW(module->arena, RpLabel, 1);
  *label = (RpLabel){.name = name, .id = module->labels->len, .linkage = linkage};
  g_ptr_array_add(module->labels, label);
  return label;
}

RpLabel *rp_get_label(RpMachineModule *module, const char *name, RpLinkage linkage) {
  RpLabel *label = g_hash_table_lookup(module->named_labels, name);
  if (!label) {
    label = rp_new_label(module, rp_arena_copy(module->arena, name, strlen(name) + 1), linkage);
    g_hash_table_insert(module->named_labels, (void *)label->name, label);
  }
  label->linkage = MIN(label->linkage, linkage);
  return label;
}

RpData *rp_define_data(RpMachineModule *module, RpDataKind kind, RpLabel *label,
                       size_t word_count) {
  RpData *data = RP_NEW(module->arena, RpData, 1);
  *data = (RpData){.kind = kind,
                   .label = label ? label : rp_new_label(module, nullptr, RP_LINK_PRIVATE),
                   .words = RP_NEW(module->arena, RpDataWord, word_count),
                   .word_count = word_count};
  data->label->data = data;
  g_ptr_array_add(module->data, data);
  return data;
}

RpLabel *rp_define_bytes(RpMachineModule *module, RpLabel *label, RpBytes bytes) {
  bool is_string = !label && !memchr(bytes.data, 0, bytes.length);
  RpData *data = rp_define_data(module, is_string ? RP_DATA_STRING : RP_DATA_BYTES, label, 0);
  data->bytes = bytes;
  return data->label;
}

RpLabel *rp_get_literal(RpMachineModule *module, RpBytes bytes) {
  RpLabel *label = g_hash_table_lookup(module->literals, &bytes);
  if (!label) {
    bytes.data = rp_arena_copy(module->arena, bytes.data, bytes.length + 1);
    label = rp_define_bytes(module, nullptr, bytes);
    g_hash_table_insert(module->literals, rp_arena_copy(module->arena, &bytes, sizeof bytes),
                        label);
  }
  return label;
}

RpLabel *rp_get_string(RpMachineModule *module, const char *text) {
  return rp_get_literal(module, (RpBytes){text, strlen(text)});
}

const char *rp_get_opcode_name(RpOpcode opcode) {
#define LIST_NAME(name) #name,
  static const char *const names[] = {RP_OPCODES(LIST_NAME)};
  return names[opcode];
}
