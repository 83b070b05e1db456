// One traversal of normal form that either encodes or decodes it: Note [Unfoldings].
#pragma once

#include <string.h>

#include "stg/optimise/passes.h"
#include "stg/optimise/unfoldings/unfoldings.h"

typedef enum RpDefinitionKind : guint8 {
  RP_NO_DEFINITION,
  RP_ONLY_EVALUATED, // no binding follows
  RP_PLAIN_DEFINITION,
  RP_CONTROL_DEFINITION, // it, or a hidden definition that it needs, uses a control primop
} RpDefinitionKind;

// The pseudo-definition of rp_code_roots. No variable has this name, which is not UTF-8.
#define RP_ROOTS_NAME "\xff"

typedef struct RpCodec {
  RpModule *module;
  // Only for decoding, when `file` is not NULL. Its digest has been checked, so it is trusted.
  const RpUnfoldings *file;
  const guint8 *input;
  bool is_own; // for the decoded positions
  GPtrArray *locals;
  GHashTable *globals, *types; // by rp_qualify_name
  GHashTable *types_by_row;
  GPtrArray *new_globals; // those that decoding has added to `globals`
  // Only for encoding. The three tables give the number of an item, counted from 1.
  GByteArray *output;
  GTree *definitions; // from a name to its GByteArray
  GHashTable *local_numbers, *string_numbers, *type_numbers;
  GVariantBuilder *string_table, *type_table;
} RpCodec;

RpCodec rp_make_encoder(RpModule *module);
// Directs the output to a new definition, which replaces any other of that name.
void rp_begin_definition(RpCodec *codec, const char *name, RpDefinitionKind kind);
GBytes *rp_finish_file(RpCodec *codec);

RpCodec rp_make_decoder(RpArena *arena, RpModule *module);
// Returns a table of `files`, which are RpUnfoldings, by module name.
GHashTable *rp_index_files(RpArena *arena, const GPtrArray *files);
// Directs the input to the definition of `name` in `codec->file`.
RpDefinitionKind rp_find_definition(RpCodec *codec, const char *name);

// Codes the module's entry point, `runtime_error` and foreign exports. Decoding adds to them.
void rp_code_roots(RpCodec *codec);
// Encodes and returns `binding`, or decodes and returns the definition of `var`.
RpBinding *rp_code_binding(RpCodec *codec, RpVar *var, RpBinding *binding);

// Returns a reduced definition of the variable of `function`, or NULL: Note [Fast paths].
RpBinding *rp_extract_fast_path(RpModule *module, const RpBinding *function);

// Whether `var` is a top-level variable that its module does not export.
static inline bool rp_is_private(const RpVar *var) {
  return var && var->module && var->binding && !var->binding->exported;
}

static inline char *rp_qualify_name(RpArena *arena, const char *module, const char *name) {
  return rp_arena_printf(arena, "%zu %s%s", strlen(module), module, name);
}

// The bytes of a child belong to the file, so they outlive the child.
static inline const void *rp_get_child_data(GVariant *parent, size_t index) {
  g_autoptr(GVariant) child = g_variant_get_child_value(parent, index);
  return g_variant_get_data(child);
}

static inline GVariant *rp_make_bytes_variant(const GByteArray *bytes) {
  return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes->data, bytes->len, 1);
}
