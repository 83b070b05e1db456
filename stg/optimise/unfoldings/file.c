// The container of encoded definitions: Note [Unfoldings].
#include "stg/optimise/unfoldings/codec.h"

#define FILE_TYPE "(ayaayaaya(ayay))"
enum { DIGEST_BYTES = 64 };

// The version is the key, so that a file of another version does not open.
static char *compute_digest(RpArena *arena, GBytes *contents) {
  static const guchar version[] = "reprise unfoldings 3";
  return rp_arena_own(arena,
                      g_compute_hmac_for_data(G_CHECKSUM_SHA256, version, sizeof version,
                                              g_bytes_get_data(contents, nullptr),
                                              g_bytes_get_size(contents)),
                      g_free);
}

static GVariant *own_variant(RpArena *arena, GVariant *variant) {
  return rp_arena_own(arena, g_variant_take_ref(variant), (GDestroyNotify)g_variant_unref);
}

// ---- Writing

static GVariantBuilder *make_builder(RpArena *arena, const char *type) {
  return rp_arena_own(arena, g_variant_builder_new(G_VARIANT_TYPE(type)),
                      (GDestroyNotify)g_variant_builder_unref);
}

RpCodec rp_make_encoder(RpModule *module) {
  RpArena *arena = module->arena;
  return (RpCodec){module,
                   .definitions =
                       rp_arena_own(arena,
                                    g_tree_new_full((GCompareDataFunc)(void *)strcmp, nullptr,
                                                    nullptr, (GDestroyNotify)g_byte_array_unref),
                                    (GDestroyNotify)g_tree_unref),
                   .local_numbers = rp_arena_map_new(arena),
                   .string_numbers = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                   .type_numbers = rp_arena_map_new(arena),
                   .string_table = make_builder(arena, "aay"),
                   .type_table = make_builder(arena, "aay")};
}

void rp_begin_definition(RpCodec *codec, const char *name, RpDefinitionKind kind) {
  codec->output = g_byte_array_append(g_byte_array_new(), &kind, 1);
  g_tree_insert(codec->definitions, (void *)name, codec->output);
  g_hash_table_remove_all(codec->local_numbers);
}

GBytes *rp_finish_file(RpCodec *codec) {
  RpArena *arena = codec->module->arena;
  GVariantBuilder *definitions = make_builder(arena, "a(ayay)");
  for (GTreeNode *node = g_tree_node_first(codec->definitions); node; node = g_tree_node_next(node))
    g_variant_builder_add(definitions, "(^ay@ay)", g_tree_node_key(node),
                          rp_make_bytes_variant(g_tree_node_value(node)));
  GVariant *root = g_variant_new("(^ayaayaaya(ayay))", codec->module->name, codec->string_table,
                                 codec->type_table, definitions);
  g_autoptr(GBytes) contents = g_variant_get_data_as_bytes(own_variant(arena, root));
  GString *file = g_string_new(compute_digest(arena, contents));
  return g_string_free_to_bytes(g_string_append_len(file, g_bytes_get_data(contents, nullptr),
                                                    (gssize)g_bytes_get_size(contents)));
}

// ---- Reading

// Returns the items of the array of strings `table`, which point into the file.
static const char *const *index_strings(RpArena *arena, GVariant *root, size_t index) {
  GVariant *table = own_variant(arena, g_variant_get_child_value(root, index));
  const char **items = RP_NEW(arena, const char *, g_variant_n_children(table));
  for (size_t i = 0; i < g_variant_n_children(table); i++)
    items[i] = rp_get_child_data(table, i);
  return items;
}

const RpUnfoldings *rp_unfoldings_open(RpArena *arena, GBytes *file) {
  size_t size = g_bytes_get_size(file);
  if (size <= DIGEST_BYTES)
    return nullptr;
  g_autoptr(GBytes) contents = g_bytes_new_from_bytes(file, DIGEST_BYTES, size - DIGEST_BYTES);
  const char *digest = compute_digest(arena, contents);
  if (memcmp(digest, g_bytes_get_data(file, nullptr), DIGEST_BYTES) != 0)
    return nullptr;
  GVariant *root =
      own_variant(arena, g_variant_new_from_bytes(G_VARIANT_TYPE(FILE_TYPE), contents, true));
  RpUnfoldings unfoldings = {digest, rp_get_child_data(root, 0), index_strings(arena, root, 1),
                             index_strings(arena, root, 2),
                             own_variant(arena, g_variant_get_child_value(root, 3))};
  return rp_arena_copy(arena, &unfoldings, sizeof unfoldings);
}

GHashTable *rp_index_files(RpArena *arena, const GPtrArray *files) {
  GHashTable *by_module = rp_arena_table_new(arena, g_str_hash, g_str_equal);
  for (guint i = 0; i < files->len; i++)
    g_hash_table_insert(by_module, (void *)((RpUnfoldings *)files->pdata[i])->module,
                        files->pdata[i]);
  return by_module;
}

RpCodec rp_make_decoder(RpArena *arena, RpModule *module) {
  return (RpCodec){module,
                   .locals = rp_arena_list_new(arena),
                   .globals = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                   .types = rp_arena_table_new(arena, g_str_hash, g_str_equal),
                   .types_by_row = rp_arena_map_new(arena),
                   .new_globals = rp_arena_list_new(arena)};
}

RpDefinitionKind rp_find_definition(RpCodec *codec, const char *name) {
  g_ptr_array_set_size(codec->locals, 0);
  for (size_t low = 0, high = g_variant_n_children(codec->file->definitions); low < high;) {
    size_t middle = (low + high) / 2;
    g_autoptr(GVariant) entry = g_variant_get_child_value(codec->file->definitions, middle);
    int order = strcmp(name, rp_get_child_data(entry, 0));
    if (!order) {
      codec->input = rp_get_child_data(entry, 1);
      return *codec->input++;
    }
    if (order < 0)
      high = middle;
    else
      low = middle + 1;
  }
  return RP_NO_DEFINITION;
}
