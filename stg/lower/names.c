#include "stg/lower/names.h"

#include <string.h>

static const char *move_to_arena(RpLowerer *lowerer, GString *text) {
  const char *copy = rp_arena_copy(lowerer->arena, text->str, text->len + 1);
  g_string_free(text, true);
  return copy;
}

// The encoding is injective, and never produces a C identifier.
static void append_mangled(GString *symbol, const char *text, bool is_module) {
  for (const char *c = text; *c; c++) {
    bool is_plain =
        (symbol->len ? g_ascii_isalnum(*c) : g_ascii_isupper(*c)) || (*c == '_' && c[1] != 'X');
    if (is_plain || (is_module && *c == '.'))
      g_string_append_c(symbol, is_plain ? *c : '$');
    else
      g_string_append_printf(symbol, "_X%02x", (unsigned char)*c);
  }
}

static const char *make_symbol(RpLowerer *lowerer, const char *module, const char *name) {
  GString *symbol = g_string_new(nullptr);
  append_mangled(symbol, module, true);
  g_string_append_c(symbol, '$');
  append_mangled(symbol, *name ? name : "\x7f", false);
  return move_to_arena(lowerer, symbol);
}

// Note [Labels]
// ~~~~~~~~~~~~~
// Debuggers and profilers show the assembler's names for code, so labels follow the source names.
// The function `map` of Data.List is `Data.List.map`. Any other closure in `map`, wherever it has
// been inlined, adds a number that is unique in the module: `Data.List.map.7`. Number 0 is the
// ordinary entry of an exported function. GCC rejects most ASCII punctuation in a symbol but
// accepts non-ASCII characters, so `++` is spelled with full-width signs.

enum { FULL_WIDTH_OFFSET = 0xfee0, FULL_WIDTH_LEAD_BYTE = 0xef };

static bool is_unescaped_character(const GString *label, const char *c, bool keeps_dots) {
  bool is_first = !label->len || label->str[label->len - 1] == '.';
  if (g_ascii_isdigit(*c) || *c == '.')
    return !is_first && (*c != '.' || keeps_dots);
  if ((unsigned char)*c >= 0x80)
    return (unsigned char)*c != FULL_WIDTH_LEAD_BYTE;
  return g_ascii_isalpha(*c) || (*c == '_' && c[1] != 'X') || (*c == '$' && label->len);
}

// The encoding is injective, and never produces a number.
static void append_label_part(GString *label, const char *text, bool keeps_dots) {
  for (const char *c = *text ? text : "\x7f"; *c; c++) {
    if (is_unescaped_character(label, c, keeps_dots))
      g_string_append_c(label, *c);
    else if (g_ascii_isgraph(*c))
      g_string_append_unichar(label, FULL_WIDTH_OFFSET + (gunichar)*c);
    else
      g_string_append_printf(label, "_X%02x", (unsigned char)*c);
  }
}

static const char *make_label_name(RpLowerer *lowerer, const char *module, const char *name,
                                   bool keeps_dots) {
  GString *label = g_string_new(nullptr);
  append_label_part(label, module, true);
  append_label_part(g_string_append_c(label, '.'), name, keeps_dots);
  return move_to_arena(lowerer, label);
}

// ---- Closures

static RpClosureLabels *get_labels(RpLowerer *lowerer, const RpVar *var) {
  RpClosureLabels *labels = g_hash_table_lookup(lowerer->closures, var);
  if (!labels) {
    labels = RP_NEW(lowerer->arena, RpClosureLabels, 1);
    g_hash_table_insert(lowerer->closures, (void *)var, labels);
  }
  return labels;
}

static bool is_private(const RpVar *var) {
  return var->binding && !var->binding->exported;
}

static RpLabel *get_shared_label(RpLowerer *lowerer, const RpVar *var, const char *name) {
  return rp_get_label(lowerer->machine, name, var->binding ? RP_LINK_EXPORTED : RP_LINK_IMPORTED);
}

static RpLabel *make_private_label(RpLowerer *lowerer) {
  return rp_new_label(lowerer->machine, nullptr, RP_LINK_PRIVATE);
}

RpLabel *rp_get_object_label(RpLowerer *lowerer, const RpVar *global) {
  RpClosureLabels *labels = get_labels(lowerer, global);
  if (!labels->object)
    labels->object =
        is_private(global)
            ? make_private_label(lowerer)
            : get_shared_label(lowerer, global, make_symbol(lowerer, global->module, global->name));
  return labels->object;
}

RpLabel *rp_get_info_label(RpLowerer *lowerer, const RpVar *closure) {
  RpClosureLabels *labels = get_labels(lowerer, closure);
  return labels->info ? labels->info : (labels->info = make_private_label(lowerer));
}

// The first top-level closure of a source function gets its plain name, unless an exported function
// has that name.
static RpLabel *make_private_code_label(RpLowerer *lowerer, const RpVar *var) {
  const char *function = var->binding->position.function;
  const char *name = make_label_name(lowerer, var->binding->position.module, function, true);
  bool is_plain = var->module && var->binding->position.is_own && !strchr(function, '.') &&
                  !g_hash_table_contains(lowerer->export_names, function) &&
                  g_hash_table_add(lowerer->code_names, (void *)name);
  return rp_new_label(lowerer->machine,
                      is_plain ? name : RP_TEXT(lowerer, "%s.%u", name, ++lowerer->name_count),
                      RP_LINK_PRIVATE);
}

RpLabel *rp_get_entry_label(RpLowerer *lowerer, const RpVar *closure) {
  RpClosureLabels *labels = get_labels(lowerer, closure);
  if (labels->entry)
    return labels->entry;
  if (closure->binding && closure->binding->kind != RP_BINDING_FUNCTION)
    return labels->entry = make_private_code_label(lowerer, closure);
  if (is_private(closure))
    return labels->entry = make_private_label(lowerer);
  const char *name = make_label_name(lowerer, closure->module, closure->name, false);
  return labels->entry = get_shared_label(lowerer, closure, RP_TEXT(lowerer, "%s.0", name));
}

RpLabel *rp_get_callee_label(RpLowerer *lowerer, const RpVar *function, bool *is_direct) {
  bool is_shared = lowerer->options.shares_direct_entries;
  *is_direct = is_shared || function->binding;
  if (!*is_direct)
    return rp_get_entry_label(lowerer, function);
  RpClosureLabels *labels = get_labels(lowerer, function);
  if (labels->direct_entry)
    return labels->direct_entry;
  if (is_private(function))
    return labels->direct_entry = make_private_code_label(lowerer, function);
  const char *name = make_label_name(lowerer, function->module, function->name, false);
  return labels->direct_entry = is_shared ? get_shared_label(lowerer, function, name)
                                          : rp_new_label(lowerer->machine, name, RP_LINK_PRIVATE);
}

// ---- Other names

RpLabel *rp_get_type_label(RpLowerer *lowerer, const char *module, const char *name,
                           const char *suffix, RpLinkage linkage) {
  g_autofree char *symbol = g_strconcat(make_symbol(lowerer, module, name), "$$", suffix, nullptr);
  return rp_get_label(lowerer->machine, symbol, linkage);
}

const char *rp_format_position(RpLowerer *lowerer, RpPosition position) {
  return position.file ? RP_TEXT(lowerer, "%s:%u:%u", position.file, position.line, position.column)
                       : nullptr;
}

RpValue *rp_make_position(RpLowerer *lowerer, RpPosition position) {
  return rp_make_string(lowerer->builder, rp_format_position(lowerer, position));
}
