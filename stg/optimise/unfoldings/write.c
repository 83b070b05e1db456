// Chooses the definitions of a module that go into its file: Note [Unfoldings].
#include "stg/optimise/optimise.h"
#include "stg/optimise/unfoldings/codec.h"

// The limit for an exported function together with the hidden definitions that it needs.
enum { MAX_SIZE = 600 };

typedef struct Bundle {
  GPtrArray *members;
  uint32_t size; // above MAX_SIZE if the members cannot be unfoldings
  RpDefinitionKind kind;
} Bundle;

static void add_atom(RpAtom *atom, void *context) {
  Bundle *bundle = context;
  const RpVar *var = rp_get_var(*atom);
  if (rp_is_private(var) && !g_ptr_array_find(bundle->members, var->binding, nullptr))
    g_ptr_array_add(bundle->members, var->binding);
  if (atom->kind == RP_ATOM_BYTES)
    bundle->size += MIN(atom->bytes->length / sizeof(uint64_t), MAX_SIZE);
}

static void find_control(RpExpr **slot, void *bundle) {
  if ((*slot)->kind == RP_EXPR_CONTROL)
    ((Bundle *)bundle)->kind = RP_CONTROL_DEFINITION;
  rp_visit_children(*slot, find_control, bundle);
}

static void add_member(Bundle *bundle, RpBinding *binding) {
  // A copy of a CAF would be evaluated again, and a copy of bytes would have another address.
  if (binding->kind == RP_BINDING_THUNK || binding->kind == RP_BINDING_BYTES)
    bundle->size += MAX_SIZE;
  bundle->size +=
      1 + (binding->body ? rp_measure_expr(binding->body, MAX_SIZE) : binding->fields.count);
  if (bundle->size > MAX_SIZE)
    return;
  rp_visit_all_atoms(binding, add_atom, bundle);
  if (binding->body)
    find_control(&binding->body, bundle);
}

static void write_binding(RpCodec *codec, RpBinding *binding, RpDefinitionKind kind) {
  rp_begin_definition(codec, binding->var->name, kind);
  rp_code_binding(codec, binding->var, binding);
}

static void write_unfolding(RpCodec *codec, RpBinding *root) {
  g_autoptr(GPtrArray) members = g_ptr_array_new();
  Bundle bundle = {.members = members, .kind = RP_PLAIN_DEFINITION};
  g_ptr_array_add(members, root);
  for (guint i = 0; i < members->len && bundle.size <= MAX_SIZE; i++)
    add_member(&bundle, members->pdata[i]);
  // The simplifier may select a constructor's field after hidden definitions have been imported.
  if (root->kind == RP_BINDING_CONSTRUCTOR && (members->len > 1 || bundle.size > MAX_SIZE)) {
    rp_begin_definition(codec, root->var->name, RP_ONLY_EVALUATED);
    return;
  }
  for (guint i = 0; i < members->len && bundle.size <= MAX_SIZE; i++)
    if (!g_tree_lookup(codec->definitions, ((RpBinding *)members->pdata[i])->var->name))
      write_binding(codec, members->pdata[i], bundle.kind);
}

GBytes *rp_unfoldings_write(RpModule *module) {
  rp_prepare_unfoldings(module);
  RpCodec codec = rp_make_encoder(module);
  RP_FOR_EACH(binding, rp_get_top_level(module)) {
    if (binding->exported)
      write_unfolding(&codec, rp_extract_fast_path(module, binding) ?: binding);
  }
  return rp_finish_file(&codec);
}

GBytes *rp_write_all_definitions(RpModule *module) {
  RpCodec codec = rp_make_encoder(module);
  rp_begin_definition(&codec, RP_ROOTS_NAME, RP_PLAIN_DEFINITION);
  rp_code_roots(&codec);
  RP_FOR_EACH(binding, rp_get_top_level(module)) {
    write_binding(&codec, binding, RP_PLAIN_DEFINITION);
  }
  return rp_finish_file(&codec);
}
