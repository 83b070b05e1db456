// Reads the unfoldings of a module's imports: Note [Unfoldings].
#include "stg/optimise/unfoldings/codec.h"

// The longest chain of exported functions, from the module's own code, that is followed.
enum { MAX_DEPTH = 4 };

// ---- The globals and types that the module already has

typedef struct Importer {
  RpCodec codec;
  GHashTable *seen; // the variables and types that are in the codec's tables
} Importer;

static void register_type(Importer *importer, const RpConstructor *constructor) {
  const RpDataType *type = constructor ? constructor->type : nullptr;
  if (type && g_hash_table_add(importer->seen, (void *)type))
    g_hash_table_insert(importer->codec.types,
                        rp_qualify_name(importer->codec.module->arena, type->module, type->name),
                        (void *)type);
}

static void register_atom(RpAtom *atom, void *context) {
  Importer *importer = context;
  RpVar *var = rp_get_var(*atom);
  register_type(importer, atom->kind == RP_ATOM_NULLARY ? atom->constructor : nullptr);
  if (!var || !var->module || !g_hash_table_add(importer->seen, var))
    return;
  g_hash_table_insert(importer->codec.globals,
                      rp_qualify_name(importer->codec.module->arena, var->module, var->name), var);
  if (!var->binding)
    g_ptr_array_add(importer->codec.new_globals, var);
}

static void register_matched_types(RpExpr **slot, void *importer) {
  if ((*slot)->kind == RP_EXPR_SWITCH && (*slot)->alternatives.count)
    register_type(importer, (*slot)->alternatives.items->constructor);
  rp_visit_children(*slot, register_matched_types, importer);
}

static void register_module(Importer *importer, RpArena *arena, RpModule *module) {
  for (guint i = 0; i < module->types->len; i++)
    register_type(importer, &(RpConstructor){.type = module->types->pdata[i]});
  RpBindings all = rp_list_bindings(arena, rp_get_top_level(module));
  RP_FOR_EACH(binding, all) {
    register_type(importer, binding->constructor);
    if (binding->var->module) {
      register_atom(&(RpAtom){.kind = RP_ATOM_VAR, .var = binding->var}, importer);
      rp_visit_all_atoms(binding, register_atom, importer);
    }
  }
  rp_visit_top_level(module, register_matched_types, importer);
}

// ---- Reading

static void read_unfolding(RpCodec *codec, GHashTable *files, RpVar *var) {
  RpModule *module = codec->module;
  if (module->load_unfoldings && !g_hash_table_contains(files, var->module))
    g_hash_table_insert(files, (void *)var->module,
                        (void *)module->load_unfoldings(module, var->module));
  codec->file = g_hash_table_lookup(files, var->module);
  RpDefinitionKind kind = codec->file ? rp_find_definition(codec, var->name) : RP_NO_DEFINITION;
  var->rep = kind ? RP_REP_EVALUATED : var->rep;
  // A profile attributes a package's captures to the program's own nearest frame, so no frame of a
  // handler may move into the program.
  if (kind < RP_PLAIN_DEFINITION ||
      (kind == RP_CONTROL_DEFINITION && module->profiled && !var->hidden))
    return;
  var->unfolding = rp_code_binding(codec, var, nullptr);
  var->binding = nullptr;
  g_ptr_array_add(module->unfoldings, var->unfolding);
}

void rp_read_unfoldings(RpOptimiser *optimiser) {
  RpModule *module = optimiser->module;
  RpArena *arena = optimiser->scratch;
  GHashTable *files = rp_index_files(arena, module->imports);
  Importer importer = {rp_make_decoder(arena, module), rp_arena_map_new(arena)};
  register_module(&importer, arena, module);
  const GPtrArray *imports = importer.codec.new_globals; // grows by one level in each round
  for (guint i = 0, depth = 0; i < imports->len; depth++) {
    for (guint end = imports->len; i < end; i++) {
      RpVar *var = imports->pdata[i];
      if (var->hidden || depth < MAX_DEPTH)
        read_unfolding(&importer.codec, files, var);
    }
  }
}

// ---- Hidden definitions have no symbol, so the module needs its own copy of each that it uses

typedef struct Copier {
  RpOptimiser *optimiser;
  GHashTable *copies; // by the hidden variable
} Copier;

static void copy_hidden_definition(RpAtom *atom, void *context) {
  const Copier *copier = context;
  if (!rp_get_var(*atom) || !atom->var->hidden)
    return;
  RpBinding *copy = g_hash_table_lookup(copier->copies, atom->var);
  if (!copy) {
    copy = rp_clone_binding(copier->optimiser->module, atom->var->unfolding);
    g_ptr_array_add(copier->optimiser->module->bindings, copy);
    g_hash_table_insert(copier->copies, atom->var, copy);
    copier->optimiser->changes |= RP_OPT_ADOPT;
  }
  atom->var = copy->var;
}

void rp_import_private_definitions(RpOptimiser *optimiser) {
  const RpModule *module = optimiser->module;
  Copier copier = {optimiser, rp_arena_map_new(optimiser->scratch)};
  for (guint i = 0; module->unfoldings->len && i < module->bindings->len; i++) // the list grows
    rp_visit_all_atoms(module->bindings->pdata[i], copy_hidden_definition, &copier);
}
