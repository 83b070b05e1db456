// Building units: Note [Units] in lowerer.h.
#pragma once

#include "stg/lower/layout.h"

// The interface of a unit, for the code that jumps or returns to it.
typedef struct RpTarget {
  RpBlock *block;
  RpLabel *info; // NULL until it is needed
  uint32_t node;
  RpLayout layout;
  RpResourceUsage usage; // the resources that the checks of its predecessors must cover
} RpTarget;

// Returns a new block with a parameter for each of `vars`.
RpBlock *rp_new_block_for_vars(RpLowerer *lowerer, RpVars vars);
RpTarget rp_new_target(RpLowerer *lowerer, RpLayout layout);
// `label` may be NULL.
void rp_declare_entry(RpLowerer *lowerer, RpBlock *block, RpEntryKind kind, RpLabel *label);
RpLabel *rp_get_target_info(RpLowerer *lowerer, RpTarget *target);

// Makes a new unit current, and continues in its body block.
void rp_begin_unit(RpLowerer *lowerer, const RpTarget *target, RpPosition position);
// Continues in the unit's head block, to emit its checks. The body must be complete.
void rp_begin_checks(RpLowerer *lowerer);
// Makes the outer unit current again. Returns the resource usage of the finished unit.
RpResourceUsage rp_end_unit(RpLowerer *lowerer);

// Emits the heap and stack checks of the current unit, which may push `stack_words` more words.
// With `may_loop` there is always a check, so that the thread can be preempted. Returns whether a
// check was emitted.
bool rp_check_limits(RpLowerer *lowerer, RpTarget *target, uint32_t stack_words, bool may_loop);
// Tail-calls the runtime's trampoline `name`, which then enters `target` with `registers`.
void rp_build_trampoline_call(RpLowerer *lowerer, const char *name, RpTarget *target,
                              RpValue *const *registers);

// Adds an info table whose entry is `code` for `target`, which is not the entry unit of a closure.
void rp_add_target_info(RpLowerer *lowerer, RpTarget *target, RpPosition position, RpBlock *code,
                        uint32_t stack_words);
// Adds an entry at which `target` resumes after a safepoint, and an info table for that entry.
void rp_add_resume_entry(RpLowerer *lowerer, RpTarget *target, RpPosition position,
                         uint32_t stack_words);

// Adds the resource usage and the references of `target` to the current unit. `below_words` is the
// distance between the bottoms of their frames.
void rp_use_target(RpLowerer *lowerer, const RpTarget *target, uint32_t below_words);
void rp_jump_to_target(RpLowerer *lowerer, const RpTarget *target, RpAtoms args);
