// Writes a module's sections and data.
#include "stg/backend/x86_64/assembly.h"
#include "stg/util/containers.h"

RpLocation rp_get_float_constant(RpAssembly *assembly, uint64_t bits) {
  RpLabel *label = g_hash_table_lookup(assembly->float_constants, &bits);
  if (!label) {
    label = RP_NEW(assembly->arena, RpLabel, 1);
    label->id = assembly->next_label_id++;
    g_hash_table_insert(assembly->float_constants,
                        rp_arena_copy(assembly->arena, &bits, sizeof bits), label);
    rp_write_line(assembly, ".pushsection .rodata.cst8,\"aM\",@progbits,8\n.p2align 3");
    rp_write_line(assembly, "%a:\n.quad %d\n.popsection", label, (int64_t)bits);
  }
  RpLocation location = rp_make_memory_location(RP_NO_REGISTER, 0);
  location.label = label;
  return location;
}

// Each group, and each ungrouped datum, has its own section for --gc-sections. A group's number is
// the id of one of its labels plus 1. The number goes into the section name where possible, because
// GNU as takes quadratic time for `unique` sections with the same name.
static void write_section(RpAssembly *assembly, const RpData *data) {
  const char *format = ".section .rodata.%d,\"a\",@progbits";
  if (data->kind == RP_DATA_EXPORT)
    format = ".section rp_exports,\"awR\",@progbits,unique,%d";
  else if (data->kind == RP_DATA_MUTABLE)
    format = ".section .data.%d,\"aw\",@progbits";
  else if (assembly->options.position_independent && data->word_count)
    format = ".section .data.rel.ro.%d,\"aw\",@progbits";
  rp_write_line(assembly, format, (int64_t)(data->group ? data->group : data->label->id + 1));
}

static void write_data(RpAssembly *assembly, const RpData *data) {
  rp_declare_symbol(assembly, data->label, "object");
  if (data->word_count)
    rp_write_line(assembly, ".p2align 3");
  if (data->tag)
    rp_write_line(assembly, ".set %a,.+%d", data->label, (int64_t)data->tag);
  else
    rp_write_line(assembly, "%a:", data->label);
  for (const RpDataWord *word = data->words; word < data->words + data->word_count; word++) {
    if (!word->label)
      rp_write_line(assembly, ".quad %d", (int64_t)word->offset);
    else
      rp_write_line(assembly, word->offset ? ".quad %a+%d" : ".quad %a", word->label,
                    (int64_t)word->offset);
  }
  if (data->kind >= RP_DATA_BYTES) {
    g_string_append(assembly->text, ".asciz ");
    rp_write_quoted(assembly, data->bytes);
  }
}

static void write_all_data(RpAssembly *assembly, const GPtrArray *data_list) {
  const RpData *previous = nullptr;
  for (guint i = 0; i < data_list->len; i++) {
    const RpData *data = data_list->pdata[i];
    if (data->kind == RP_DATA_STRING)
      continue;
    if (!previous || !data->group || data->group != previous->group || data->kind != previous->kind)
      write_section(assembly, data);
    write_data(assembly, previous = data);
  }
  rp_write_line(assembly, ".section .rodata.str1.1,\"aMS\",@progbits,1");
  for (guint i = 0; i < data_list->len; i++)
    if (((const RpData *)data_list->pdata[i])->kind == RP_DATA_STRING)
      write_data(assembly, data_list->pdata[i]);
}

char *rp_write_x86_64(const RpMachineModule *module, RpAssemblyOptions options) {
  g_autoptr(RpArena) arena = rp_arena_new();
  RpAssembly assembly = {.text = g_string_new(nullptr),
                         .arena = arena,
                         .options = options,
                         .next_label_id = module->labels->len,
                         .float_constants = rp_arena_table_new(arena, g_int64_hash, g_int64_equal),
                         .file_ids = rp_arena_table_new(arena, g_str_hash, g_str_equal)};
  if (options.debug_info)
    rp_write_line(&assembly, ".cfi_sections .debug_frame");
  for (guint i = 0; i < module->procedures->len; i++)
    rp_write_procedure(&assembly, module->procedures->pdata[i]);
  for (guint i = 0; i < module->export_stubs->len; i++)
    rp_write_export_stub(&assembly, module->export_stubs->pdata[i]);
  write_all_data(&assembly, module->data);
  // Makes the link fail if the runtime has another convention: Note [Calling convention].
  rp_write_line(&assembly, ".section .data.rel.ro.convention,\"awR\"\n.quad %s",
                "rp_runtime_with_preserve_none_calling_convention");
  rp_write_line(&assembly, ".section .note.GNU-stack,\"\",@progbits");
  return g_string_free(assembly.text, false);
}
