// The locations of variables, and how variables are passed between units.
//
// Note [Frame layout]
// ~~~~~~~~~~~~~~~~~~~
// A frame holds exactly the variables that are live, and no field of an object that is live itself,
// since the field can be reloaded. Slots are numbered from the bottom of the frame, and `sp` does
// not move within a unit. So a variable keeps its slot from one call to the next without being
// stored again, and is loaded only where it is used.
//
//   sp ──► │ info   │
//          │ slot 1 │
//          │ slot 0 │
//          │ the frame that this one returns to
#pragma once

#include "stg/lower/lowerer.h"

enum { RP_NO_SLOT = -1 };

// How to read a field from its object.
typedef struct RpField {
  RpVar *parent; // the immutable object that contains the field, or NULL
  enum { RP_PLAIN_FIELD, RP_LIKELY_IMMEDIATE, RP_UNLIKELY_IMMEDIATE } form;
  int64_t offset; // from the tagged pointer, for RP_PLAIN_FIELD
} RpField;

// A variable may be available as a value, in a slot and in a field at the same time.
typedef struct RpVarLocation {
  RpValue *value;
  const RpCodeUnit *loaded_in; // the unit in which `value` is valid
  int slot;
  RpField field;
  uint32_t marker; // nonzero while the variable is in a temporary set
} RpVarLocation;

// Where a unit expects its variables on entry.
typedef struct RpLayout {
  RpVars params;
  RpVars live; // the other variables that the unit uses
  RpVars registers;
  RpVars slots;    // NULL for an unused slot
  bool has_header; // whether there is a frame even if `slots` is empty
} RpLayout;

typedef enum RpSavePolicy {
  RP_SAVE_IN_SLOTS,          // for a call: the results go in registers, other variables in slots
  RP_SAVE_WITH_FEWEST_MOVES, // variables keep their slots, and the others prefer registers
  RP_SAVE_FOR_LOOP,          // all variables prefer registers
  RP_SAVE_PARAMS_FIRST,      // only the parameters prefer registers
  RP_SAVE_IN_REGISTERS,      // all variables go in registers, without a limit
} RpSavePolicy;

// `live` may contain join points: stg/ir/liveness.h.
RpLayout rp_plan_layout(RpLowerer *lowerer, RpVars params, RpVars live, RpSavePolicy policy);
uint32_t rp_get_frame_layout_words(const RpLayout *layout);
// Returns the `reps` of an info table: those of the slots, then those of the registers.
const char *rp_format_layout_reps(RpLowerer *lowerer, const RpLayout *layout, bool strict);

// Returns the address of the frames below the unit's own, for the backtrace of a failed check.
RpValue *rp_get_caller_frames(RpLowerer *lowerer);

// Sets the variables' locations on entry to a unit. `registers` has a value for each variable in
// layout->registers.
void rp_bind_unit_parameters(RpLowerer *lowerer, const RpLayout *layout, RpValue *const *registers);
// Fills the slots, moves sp, and returns the values for the registers. Only a jump may follow this
// call. `args` match layout->params; if they are omitted, only the slots are filled.
RpValue **rp_emit_argument_moves(RpLowerer *lowerer, const RpLayout *layout, RpAtoms args);
// Pops the unit's own frame. Only a jump may follow.
void rp_pop_frame(RpLowerer *lowerer);

// Returns the value of `atom`, and emits a load if the current unit does not have it yet.
RpValue *rp_get_value(RpLowerer *lowerer, RpAtom atom);
RpValue **rp_get_values(RpLowerer *lowerer, RpAtoms atoms);

void rp_define_variable(RpLowerer *lowerer, const RpVar *var, RpValue *value);
void rp_define_field(RpLowerer *lowerer, const RpVar *var, RpField field);

// Locations recorded in a branch are invalid outside it, so the caller restores a checkpoint.
guint rp_checkpoint_locations(const RpLowerer *lowerer);
void rp_restore_locations(RpLowerer *lowerer, guint checkpoint);
