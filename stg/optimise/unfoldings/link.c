// Links the definitions of all source modules into one module: Note [Whole program].
#include "stg/optimise/unfoldings/codec.h"

static void add_own_types(const RpCodec *codec, GHashTable *files) {
  g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(codec->types), (GCompareFunc)strcmp);
  for (const GList *key = keys; key; key = key->next) {
    RpDataType *type = g_hash_table_lookup(codec->types, key->data);
    if (g_hash_table_contains(files, type->module))
      g_ptr_array_add(codec->module->types, type);
  }
}

static void export_root(const RpVar *var) {
  if (var && var->binding)
    var->binding->exported = true;
}

RpModule *rp_link_modules(RpArena *arena, const GPtrArray *sources) {
  RpModule *module = rp_module_new(arena, ((const RpUnfoldings *)sources->pdata[0])->module);
  module->is_whole_program = true;
  g_autoptr(RpArena) scratch = rp_arena_new();
  GHashTable *files = rp_index_files(scratch, sources);
  RpCodec codec = rp_make_decoder(scratch, module);
  codec.is_own = true;
  for (guint i = 0; i < sources->len; i++) {
    codec.file = sources->pdata[i];
    rp_find_definition(&codec, RP_ROOTS_NAME);
    rp_code_roots(&codec);
  }
  for (guint i = 0; i < codec.new_globals->len; i++) { // the list grows
    RpVar *var = codec.new_globals->pdata[i];
    codec.file = g_hash_table_lookup(files, var->module);
    if (!codec.file || !rp_find_definition(&codec, var->name))
      continue;
    var->hidden = false;
    g_ptr_array_add(module->bindings, rp_code_binding(&codec, var, nullptr));
  }
  add_own_types(&codec, files);
  export_root(module->entry);
  for (guint i = 0; i < module->exports->len; i++)
    export_root(((const RpForeign *)module->exports->pdata[i])->exported);
  return module;
}
