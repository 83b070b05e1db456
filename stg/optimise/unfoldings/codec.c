// Each function takes an item and returns it. When decoding, the argument is zero and the result is
// the item that was read.
#include "stg/optimise/unfoldings/codec.h"

static uint64_t code_number(RpCodec *codec, uint64_t number) {
  uint64_t result = 0;
  for (unsigned shift = 0;; shift += 7, number >>= 7) {
    guint8 byte = codec->file ? *codec->input++ : (number & 0x7f) | (number > 0x7f ? 0x80 : 0);
    if (!codec->file)
      g_byte_array_append(codec->output, &byte, 1);
    result |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return result;
  }
}

static void *allocate_if_decoding(const RpCodec *codec, const void *items, size_t size_bytes) {
  return codec->file ? rp_arena_allocate(codec->module->arena, size_bytes) : (void *)items;
}

// Codes the length of a list, and allocates its items when decoding.
#define CODE_LENGTH(codec, list)                                                                   \
  ((list).count = code_number(codec, (list).count),                                                \
   (list).items = (typeof((list).items))allocate_if_decoding(                                      \
       codec, (void *)(list).items, (list).count * sizeof(typeof(*(list).items))))

// Codes the number of `item` in a table, or 0 for NULL. `*is_new` is set if encoding has added it.
static uint32_t code_reference(RpCodec *codec, GHashTable *numbers, const void *item,
                               bool *is_new) {
  *is_new = item && !g_hash_table_contains(numbers, item);
  if (*is_new)
    g_hash_table_insert(numbers, (void *)item, GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
  return code_number(codec, item ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, item)) : 0);
}

static const char *code_string(RpCodec *codec, const char *text) {
  bool is_new;
  uint32_t number = code_reference(codec, codec->string_numbers, text, &is_new);
  if (is_new)
    g_variant_builder_add(codec->string_table, "^ay", text);
  return codec->file && number ? codec->file->strings[number - 1] : text;
}

static const RpDataType *code_type(RpCodec *codec, const RpDataType *original) {
  RpDataType *type = allocate_if_decoding(codec, original, sizeof *type);
  type->module = code_string(codec, type->module);
  type->name = code_string(codec, type->name);
  type->constructor_count = code_number(codec, type->constructor_count);
  if (codec->file) {
    char *key = rp_qualify_name(codec->module->arena, type->module, type->name);
    const RpDataType *known = g_hash_table_lookup(codec->types, key);
    // The counts differ only if a source file hides a packaged module, which linking rejects.
    if (known && known->constructor_count == type->constructor_count)
      return known;
    g_hash_table_insert(codec->types, key, type);
    type->constructors = RP_NEW(codec->module->arena, RpConstructor, type->constructor_count);
  }
  for (uint32_t i = 0; i < type->constructor_count; i++) {
    const char *name = code_string(codec, type->constructors[i].name);
    type->constructors[i] =
        (RpConstructor){name, type, i, code_string(codec, type->constructors[i].fields)};
  }
  return type;
}

static const RpConstructor *code_constructor(RpCodec *codec, const RpConstructor *constructor) {
  const RpDataType *type = constructor ? constructor->type : nullptr;
  bool is_new;
  uint32_t number = code_reference(codec, codec->type_numbers, type, &is_new);
  RpCodec row = *codec;
  if (codec->file && number) {
    void *start = (void *)(row.input = (const guint8 *)codec->file->types[number - 1]);
    if (!(type = g_hash_table_lookup(codec->types_by_row, start)))
      g_hash_table_insert(codec->types_by_row, start, (void *)(type = code_type(&row, nullptr)));
  } else if (is_new) {
    g_autoptr(GByteArray) output = row.output = g_byte_array_new();
    code_type(&row, type);
    g_variant_builder_add_value(codec->type_table, rp_make_bytes_variant(output));
  }
  return type ? &type->constructors[code_number(codec, constructor ? constructor->index : 0)]
              : nullptr;
}

static RpPosition code_position(RpCodec *codec, RpPosition position) {
  position.file = code_string(codec, position.file);
  position.line = code_number(codec, position.line);
  position.column = code_number(codec, position.column);
  position.function = code_string(codec, position.function);
  position.module = code_string(codec, position.module);
  position.names_only = code_number(codec, codec->module->names_only);
  position.is_own |= codec->is_own;
  return position;
}

// A local is coded as its number, and a global as 0 followed by its description.
static RpVar *code_var(RpCodec *codec, RpVar *var) {
  RpArena *arena = codec->module->arena;
  uint32_t number = code_number(
      codec, var ? GPOINTER_TO_UINT(g_hash_table_lookup(codec->local_numbers, var)) : 0);
  if (number)
    return var ?: codec->locals->pdata[number - 1];
  RpVar global = var ? *var : (RpVar){.rep = RP_REP_POINTER};
  global.module = code_string(codec, global.module);
  global.name = code_string(codec, global.name);
  global.rep = code_number(codec, global.rep);
  global.imported_params =
      code_string(codec, var ? rp_get_known_params(arena, rp_make_atom(var)) : nullptr);
  global.hidden = code_number(codec, rp_is_private(var));
  char *key = var ? nullptr : rp_qualify_name(arena, global.module, global.name);
  if (!var && !(var = g_hash_table_lookup(codec->globals, key))) {
    global.id = codec->module->var_count++;
    g_hash_table_insert(codec->globals, key, var = rp_arena_copy(arena, &global, sizeof global));
    g_ptr_array_add(codec->new_globals, var);
  }
  var->rep = global.rep == RP_REP_EVALUATED ? global.rep : var->rep;
  return var;
}

static const RpBytes *code_bytes(RpCodec *codec, const RpBytes *bytes) {
  size_t length = code_number(codec, bytes ? bytes->length : 0);
  if (bytes) {
    g_byte_array_append(codec->output, (const guint8 *)bytes->data, length + 1);
    return bytes;
  }
  RpBytes decoded = {(const char *)codec->input, length};
  codec->input += length + 1;
  return rp_arena_copy(codec->module->arena, &decoded, sizeof decoded);
}

static RpAtom code_atom(RpCodec *codec, RpAtom atom) {
  atom.kind = code_number(codec, atom.kind);
  if (atom.kind == RP_ATOM_VAR)
    atom.var = code_var(codec, atom.var);
  else if (atom.kind == RP_ATOM_NULLARY)
    atom.constructor = code_constructor(codec, atom.constructor);
  else if (atom.kind == RP_ATOM_LABEL)
    atom.label = code_string(codec, atom.label);
  else if (atom.kind == RP_ATOM_BYTES)
    atom.bytes = code_bytes(codec, atom.bytes);
  else if (atom.kind != RP_ATOM_VOID)
    atom.word = code_number(codec, atom.word);
  return atom;
}

static RpAtoms code_atoms(RpCodec *codec, RpAtoms atoms) {
  CODE_LENGTH(codec, atoms);
  for (uint32_t i = 0; i < atoms.count; i++)
    atoms.items[i] = code_atom(codec, atoms.items[i]);
  return atoms;
}

static RpVar *code_binder(RpCodec *codec, RpVar *var) {
  if (var)
    g_hash_table_insert(codec->local_numbers, var,
                        GUINT_TO_POINTER(g_hash_table_size(codec->local_numbers) + 1));
  else
    g_ptr_array_add(codec->locals, var = rp_var_new(codec->module, nullptr, 0));
  var->name = code_string(codec, var->name);
  var->rep = code_number(codec, var->rep);
  return var;
}

static RpVars code_binders(RpCodec *codec, RpVars vars) {
  CODE_LENGTH(codec, vars);
  for (uint32_t i = 0; i < vars.count; i++)
    vars.items[i] = code_binder(codec, vars.items[i]);
  return vars;
}

static RpVar *code_optional_var(RpCodec *codec, RpVar *var) {
  return code_number(codec, var != nullptr) ? code_var(codec, var) : nullptr;
}

static RpForeign *code_foreign(RpCodec *codec, const RpForeign *original) {
  RpForeign *foreign = RP_NEW(codec->module->arena, RpForeign, 1);
  *foreign = original ? *original : *foreign;
  foreign->name = code_string(codec, foreign->name);
  foreign->symbol = code_string(codec, foreign->symbol);
  foreign->style = code_number(codec, foreign->style);
  foreign->params = code_string(codec, foreign->params);
  foreign->results = code_string(codec, foreign->results);
  size_t c_param_count = foreign->style == RP_FOREIGN_PRIM ? 0 : strlen(foreign->params);
  RpCType *c_params = RP_NEW(codec->module->arena, RpCType, c_param_count);
  for (size_t i = 0; i < c_param_count; i++)
    c_params[i] = code_number(codec, original ? original->c_params[i] : 0);
  foreign->c_params = foreign->style == RP_FOREIGN_PRIM ? nullptr : c_params;
  foreign->c_result = code_number(codec, foreign->c_result);
  foreign->exported = code_optional_var(codec, foreign->exported);
  return foreign;
}

void rp_code_roots(RpCodec *codec) {
  RpModule *module = codec->module;
  RpVar **roots[] = {&module->entry, &module->runtime_error};
  for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
    *roots[i] = code_optional_var(codec, codec->file ? nullptr : *roots[i]) ?: *roots[i];
  for (uint64_t i = 0, count = code_number(codec, module->exports->len); i < count; i++) {
    RpForeign *foreign = code_foreign(codec, codec->file ? nullptr : module->exports->pdata[i]);
    if (codec->file)
      g_ptr_array_add(module->exports, foreign);
  }
}

static RpExpr *code_expr(RpCodec *codec, RpExpr *expr);

RpBinding *rp_code_binding(RpCodec *codec, RpVar *var, RpBinding *binding) {
  RpBindingKind kind = code_number(codec, binding ? binding->kind : 0);
  binding = binding ?: rp_binding_new(codec->module, kind, var, (RpPosition){0});
  binding->position = code_position(codec, binding->position);
  binding->constructor = code_constructor(codec, binding->constructor);
  binding->fields = code_atoms(codec, binding->fields);
  binding->params = code_binders(codec, binding->params);
  binding->body = code_expr(codec, binding->body);
  return binding;
}

static RpBindings code_group(RpCodec *codec, RpBindings group) {
  CODE_LENGTH(codec, group);
  RpVars vars = rp_vars_new(codec->module, group.count);
  for (uint32_t i = 0; i < group.count; i++)
    vars.items[i] = code_binder(codec, group.items[i] ? group.items[i]->var : nullptr);
  for (uint32_t i = 0; i < group.count; i++)
    group.items[i] = rp_code_binding(codec, vars.items[i], group.items[i]);
  return group;
}

static RpAlternatives code_alternatives(RpCodec *codec, RpAlternatives alternatives) {
  CODE_LENGTH(codec, alternatives);
  for (RpAlternative *item = alternatives.items; item < alternatives.items + alternatives.count;
       item++) {
    item->constructor = code_constructor(codec, item->constructor);
    item->literal = item->constructor ? item->literal : code_atom(codec, item->literal);
    item->fields = code_binders(codec, item->fields);
    item->body = code_expr(codec, item->body);
  }
  return alternatives;
}

static RpExpr *code_expr(RpCodec *codec, RpExpr *expr) {
  uint64_t kind = code_number(codec, expr ? expr->kind + 1 : 0);
  if (!kind)
    return nullptr;
  expr = expr ?: rp_expr_new(codec->module, kind - 1, (RpPosition){0});
  expr->position = code_position(codec, expr->position);
  expr->recursive = code_number(codec, expr->recursive);
  expr->discards = code_number(codec, expr->discards);
  expr->rejects_action = code_number(codec, expr->rejects_action);
  expr->is_slow_path = code_number(codec, expr->is_slow_path);
  expr->head = rp_has_head(expr) ? code_atom(codec, expr->head) : (RpAtom){.kind = RP_ATOM_VOID};
  expr->args = code_atoms(codec, expr->args);
  expr->vars = code_binders(codec, expr->vars);
  if (rp_is_scope(expr))
    expr->bindings = code_group(codec, expr->bindings);
  else if (expr->kind == RP_EXPR_BIND)
    expr->bound = code_expr(codec, expr->bound);
  else if (expr->kind == RP_EXPR_SWITCH)
    expr->alternatives = code_alternatives(codec, expr->alternatives);
  else if (expr->kind == RP_EXPR_PRIMOP || expr->kind == RP_EXPR_CONTROL)
    expr->primop = rp_primop_find(code_string(codec, expr->primop ? expr->primop->name : nullptr));
  else if (expr->kind == RP_EXPR_FOREIGN)
    expr->foreign = code_foreign(codec, expr->foreign);
  else if (expr->kind == RP_EXPR_FAIL)
    expr->message = code_string(codec, expr->message);
  expr->body = code_expr(codec, expr->body);
  return expr;
}
