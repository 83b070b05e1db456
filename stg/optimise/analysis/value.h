// The lattice of constant propagation.
#pragma once

#include "stg/ir/ir.h"

// Ordered from the top of the lattice to the bottom.
typedef enum RpKnownValueKind {
  RP_NO_VALUE,
  RP_ONE_CONSTRUCTOR,
  RP_ONE_WORD,
  RP_ANY_VALUE
} RpKnownValueKind;

typedef struct RpKnownValue {
  RpKnownValueKind kind; // describes the value after evaluation
  bool lazy;             // false only for an evaluated pointer
  const RpConstructor *constructor;
  uint64_t word;
} RpKnownValue;

static inline RpKnownValue rp_make_unknown(bool lazy) {
  return (RpKnownValue){.kind = RP_ANY_VALUE, .lazy = lazy};
}

static inline RpKnownValue rp_make_known(const RpConstructor *constructor) {
  return (RpKnownValue){.kind = RP_ONE_CONSTRUCTOR, .constructor = constructor};
}

// For a variable, this returns only what its representation implies.
RpKnownValue rp_get_atom_value(RpAtom atom);
// The meet of `a` and `b`.
RpKnownValue rp_merge_values(RpKnownValue a, RpKnownValue b);
// The result of a binary primop. It is RP_ONE_WORD only for a primop that cannot fail.
RpKnownValue rp_fold_primop(const RpPrimop *primop, RpKnownValue a, RpKnownValue b);
