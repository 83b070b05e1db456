// The state that the files of lowering share.
//
// Note [Units]
// ~~~~~~~~~~~~
// Code is split wherever the runtime may re-enter it: after a call or an evaluation, after a
// control primop, and at the top of a loop. Each piece is a *unit* of Note [Machine IR]. A join
// point is a plain block if every jump to it is in the unit that defines it, and otherwise a unit.
//
// A unit starts with some variables as parameters and others in the slots of a frame that it owns:
// layout.h. Only functions, thunks, loops and return points check the heap and the stack. A check
// covers all code up to the next check; see Note [Checks and safepoints].
#pragma once

#include "reprise/object/object.h"
#include "stg/lower/lower.h"
#include "stg/machine/build.h"

typedef struct RpCodeUnit RpCodeUnit;

// The resources that code uses before it reaches a unit with its own checks.
typedef struct RpResourceUsage {
  bool allocates;
  bool builds_objects; // closures, or constructors other than boxes
  bool calls;
  uint32_t stack_words; // counted from the bottom of the unit's own frame
} RpResourceUsage;

// An info table to emit. Its static references are known only after all code has been lowered.
typedef struct RpInfoPlan {
  RpLabel *label;
  RpBlock *code;
  RpKind kind;
  RpPosition position;
  RpVars words; // after the header; NULL for an unused word
  const char *reps;
  uint32_t size_words;
  uint32_t pointer_count;
  uint32_t stack_words;
  uint32_t node;
  uint32_t group;
  const char *params;            // the parameter representations, for a function
  const RpConstructor *selected; // the constructor that a selector thunk matches
  uint32_t selected_word;
  bool builds_no_objects;
} RpInfoPlan;

// The thunk or region that is being lowered speculatively: speculation.h.
typedef struct RpDynamicSpeculation {
  const RpVar *thunk; // NULL for a region
  RpBlock *success;   // its parameter is the thunk's value
  RpBlock *failure;
} RpDynamicSpeculation;

struct RpCodeUnit {
  RpPosition position;
  uint32_t node; // in the graph of references
  uint32_t frame_words;
  RpResourceUsage usage;
  RpBlock *head;                           // the unit's checks, which are emitted after its body
  RpBlock *body;                           // the code after the checks
  const RpDynamicSpeculation *speculation; // or NULL
  RpCodeUnit *outer;                       // the unit that was current when this unit began
  RpBuilder outer_builder;
  guint location_checkpoint;
};

typedef struct RpLowerer {
  RpModule *module;
  RpArena *arena;
  RpLoweringOptions options;
  RpMachineModule *machine;
  RpBuilder *builder;

  GHashTable *closures;     // from a variable to its RpClosureLabels
  GHashTable *export_names; // the names of the exported functions
  GHashTable *code_names;   // the unnumbered code labels that are in use
  uint32_t name_count;
  GPtrArray *infos;

  RpCodeUnit *unit;
  const RpBinding *closure; // the closure whose code is being lowered
  uint32_t group;           // of the top-level binding that is being lowered
  GArray *locations;        // of RpVarLocation, indexed by variable id: layout.h
  GArray *undo_log;
  GHashTable *joins; // from RpBinding to its RpTarget

  GArray *edges; // the graph of references: references.h
  GPtrArray *nodes;
  GHashTable *global_nodes;
} RpLowerer;

#define RP_TEXT(lowerer, ...) ((const char *)rp_arena_printf((lowerer)->arena, __VA_ARGS__))

// Lowers `expr`, which is in tail position, into the current block, and terminates that block.
void rp_lower_expr(RpLowerer *lowerer, const RpExpr *expr);

static inline RpMachineType rp_get_rep_type(RpRep rep) {
  if (rep == RP_REP_FLOAT || rep == RP_REP_DOUBLE)
    return rep == RP_REP_FLOAT ? RP_TYPE_FLOAT : RP_TYPE_DOUBLE;
  return rep == RP_REP_VOID ? RP_TYPE_VOID : RP_TYPE_WORD;
}
