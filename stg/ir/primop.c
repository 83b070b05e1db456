#include "stg/ir/primop.h"

#include <glib.h>
#include <string.h>

#define ROW(name, c_name, arguments, results, style, trait, guard, doc)                            \
  {                                                                                                \
      name,    RP_PRIM_##c_name, #c_name,          arguments,                                      \
      results, RP_STYLE_##style, RP_TRAIT_##trait, #guard,                                         \
      doc},

static const RpPrimop primops[] = {
#define RP_PRIMOP ROW
#include "primops/table.def"
};

static const RpPrimop primops_by_id[] = {
#define RP_PRIMOP ROW
#define RP_INTERNAL ROW
#define RP_SYNONYM(...)
#include "primops/table.def"
};

static const struct {
  RpKind kind;
  const char *name;
} operands[128] = {
    [RP_OPERAND_ACTION] = {.name = "action"},
    [RP_OPERAND_HANDLER] = {.name = "handler"},
#define RP_OPERAND(letter, kind, name) [letter] = {kind, name},
#include "primops/table.def"
};

const RpPrimop *rp_primop_find(const char *name) {
  static GHashTable *by_name;
  if (g_once_init_enter(&by_name)) {
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(primops); i++)
      g_hash_table_insert(table, (void *)primops[i].name, (void *)&primops[i]);
    g_once_init_leave(&by_name, table);
  }
  return g_hash_table_lookup(by_name, name);
}

const RpPrimop *rp_get_primop(RpPrimopId id) {
  return &primops_by_id[id];
}

const RpPrimop *rp_get_primops(size_t *count) {
  *count = G_N_ELEMENTS(primops);
  return primops;
}

bool rp_primop_has_guard(const RpPrimop *primop) {
  return strcmp(primop->guard, "none") != 0;
}

bool rp_primop_never_returns(const RpPrimop *primop) {
  return primop->results[0] == '!';
}

bool rp_primop_has_known_results(const RpPrimop *primop) {
  return primop->results[0] != '*' && !rp_primop_never_returns(primop);
}

RpRep rp_get_operand_rep(char letter) {
  if (g_ascii_islower(letter))
    return (RpRep)letter;
  return g_ascii_isupper(letter) ? RP_REP_EVALUATED : RP_REP_POINTER;
}

RpKind rp_get_operand_kind(char letter) {
  return operands[(unsigned char)letter].kind;
}

const char *rp_get_operand_name(char letter) {
  const char *name = operands[(unsigned char)letter].name;
  return name ? name : rp_get_rep_name(rp_get_operand_rep(letter));
}
