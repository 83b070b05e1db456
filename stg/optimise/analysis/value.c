#include "stg/optimise/analysis/value.h"

static RpKnownValue make_word(uint64_t word) {
  return (RpKnownValue){.kind = RP_ONE_WORD, .lazy = true, .word = word};
}

RpKnownValue rp_get_atom_value(RpAtom atom) {
  if (atom.kind == RP_ATOM_WORD)
    return make_word(atom.word);
  if (atom.kind == RP_ATOM_NULLARY)
    return rp_make_known(atom.constructor);
  return rp_make_unknown(rp_get_rep(atom) != RP_REP_EVALUATED);
}

RpKnownValue rp_merge_values(RpKnownValue a, RpKnownValue b) {
  bool is_same = a.kind == b.kind && a.constructor == b.constructor && a.word == b.word;
  RpKnownValue merged = rp_make_unknown(true);
  if (a.kind == RP_NO_VALUE)
    merged = b;
  else if (is_same || b.kind == RP_NO_VALUE)
    merged = a;
  merged.lazy = a.lazy || b.lazy;
  return merged;
}

// Only the operations that decide branches are folded here. Lowering folds the others.
static RpKnownValue fold_words(RpPrimopId id, int64_t a, int64_t b) {
  const struct {
    RpPrimopId id;
    int64_t result;
  } results[] = {{RP_PRIM_word_and, a & b}, {RP_PRIM_word_or, a | b}, {RP_PRIM_word_eq, a == b},
                 {RP_PRIM_word_ne, a != b}, {RP_PRIM_int_lt, a < b},  {RP_PRIM_int_le, a <= b},
                 {RP_PRIM_int_gt, a > b},   {RP_PRIM_int_ge, a >= b}};
  for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
    if (results[i].id == id)
      return make_word(results[i].result);
  return rp_make_unknown(true);
}

RpKnownValue rp_fold_primop(const RpPrimop *primop, RpKnownValue a, RpKnownValue b) {
  if (a.kind == RP_ONE_WORD && b.kind == RP_ONE_WORD)
    return fold_words(primop->id, (int64_t)a.word, (int64_t)b.word);
  if (a.constructor && b.constructor && primop->id == RP_PRIM_same_type)
    return make_word(a.constructor->type == b.constructor->type);
  bool has_zero = (a.kind == RP_ONE_WORD && !a.word) || (b.kind == RP_ONE_WORD && !b.word);
  return has_zero && primop->id == RP_PRIM_word_and ? make_word(0) : rp_make_unknown(true);
}
