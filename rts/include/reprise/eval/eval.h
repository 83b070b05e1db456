// The evaluation layer: thunks, unknown calls, run-time checks and the entry to safepoints.
//
// Invariants
// - An updatable thunk is claimed and blackholed on entry, so its code and its effects run at most
//   once: Note [Private thunks].
// - A thunk is updated only with a tagged value, or with another thunk by squeezing or unwinding.
// - Before rp_safepoint, each live register is saved in a frame, and the top frame takes no
//   results.
// - A partial application holds a function or a continuation, and fewer arguments than its arity.
#pragma once

#include "reprise/base/capability.h"
#include "reprise/object/frame.h"

extern const RpInfo rp_update_frame_info, rp_checked_update_frame_info;

// Jumps to `trampoline`, which continues at info->code with the registers that info->reps
// describes.
#define RP_CALL_TRAMPOLINE(trampoline, info)                                                       \
  do {                                                                                             \
    cap->trampoline_target = (info);                                                               \
    RP_JUMP_SAME_REGISTERS(trampoline);                                                            \
  } while (0)

// Runs a safepoint, and then continues at info->code.
#define RP_POLL(info) RP_CALL_TRAMPOLINE(rp_poll, info)

RP_CODE(rp_poll);

// Handles cap->requests, collects if a collection is due, and returns to the top frame, which takes
// no results. By then the top frame may have changed, or belong to another thread.
RP_CODE(rp_safepoint);

// Evaluates r0, whatever its tag.
RP_CODE(rp_evaluate);

// Evaluates each register that cap->trampoline_target declares as RP_REP_EVALUATED, and jumps to
// the target's code.
RP_CODE(rp_evaluate_registers);

#define RP_EVALUATE_REGISTERS(info) RP_CALL_TRAMPOLINE(rp_evaluate_registers, info)

// Applies r0, which may be any pointer, to arguments with the representations cap->argument_reps.
RP_CODE(rp_apply);

// The code of a checked program's update frames, whose `name` is the position of the thunk.
RP_CODE(rp_checked_update);

// Claims and evaluates the thunk in r0, which is not in cap->private_thunks.
RP_CODE(rp_enter_shared_thunk);
// Runs a safepoint, and then evaluates r0.
RP_CODE(rp_retry_evaluation);

// The code of an updatable thunk starts with this, before it reads a free variable.
#define RP_REQUIRE_PRIVATE_THUNK()                                                                 \
  do {                                                                                             \
    if (RP_UNLIKELY(!rp_range_contains(cap->private_thunks, r0)))                                  \
      RP_JUMP(rp_enter_shared_thunk, r0);                                                          \
  } while (0)

// Pushes the update frame of the blackhole in r0.
#define RP_PUSH_UPDATE(frame_info)                                                                 \
  (sp -= RP_WORDS_OF(RpUpdateFrame), sp[0] = (RpWord)(frame_info), sp[1] = r0,                     \
   cap->control += RP_ONE_UPDATE)

// Blackholes the private thunk in r0, whose free variables must have been read, and pushes its
// update frame.
#define RP_BEGIN_UPDATE(frame_info)                                                                \
  (RP_STORE_RELAXED(((RpThunk *)r0)->info, &rp_blackhole_info), RP_PUSH_UPDATE(frame_info))

// Whether `*pointer` has to be entered. A thunk that was evaluated since the last collection is
// still an indirection. This function follows it and updates `*pointer`, since entering it would
// cost a frame and two jumps. Neither branch is rare, but the tagged case should fall through.
RP_INLINE bool rp_needs_entering(RpWord *pointer) {
  if (__builtin_expect_with_probability(RP_TAG(*pointer) != 0, true, 0.7))
    return false;
  const RpThunk *thunk = (const RpThunk *)*pointer;
  if (__builtin_expect_with_probability(!rp_is_indirection(*pointer), true, 0.7))
    return true;
  *pointer = thunk->payload;
  return RP_UNLIKELY(!RP_TAG(*pointer));
}

// The argument lists that have a specialised rp_apply in unchecked programs:
// each(representations, pointer count, whether `()` follows)
// clang-format off
#define RP_COMMON_ARGUMENTS(each) \
  each(p, 1, false) each(pp, 2, false) each(ppp, 3, false) each(pppp, 4, false) \
  each(v, 0, true)  each(pv, 1, true)  each(ppv, 2, true)  each(pppv, 3, true)
// clang-format on

enum { RP_MAX_COMMON_POINTERS = 4 };

#define RP_DECLARE_APPLY(reps, pointer_count, has_void) RP_CODE(rp_apply_##reps);
RP_COMMON_ARGUMENTS(RP_DECLARE_APPLY)

// The tag of `function` must be `arity`.
RP_INLINE RpCode *rp_get_function_code(RpWord function, unsigned arity) {
  return ((const RpInfo *)RP_WORD(function, arity, 0))->code;
}

// Returns the code to jump to for a call of any `function`: its entry code if its signature is
// `signature`, and otherwise rp_apply, which checks the call in a checked program. `signature`
// encodes `reps`.
RP_INLINE RpCode *rp_get_checked_call_code(RpCap *cap, RpWord function, uint32_t signature,
                                           const char *reps, const char *source_position) {
  if (RP_LIKELY(signature && !rp_is_immediate(function) &&
                rp_get_header(function)->signature == signature))
    return rp_get_header(function)->code;
  cap->argument_reps = reps;
  cap->source_position = source_position;
  return rp_apply;
}

#define RP_RUN_ACTION(action)                                                                      \
  RP_JUMP(rp_get_checked_call_code(cap, action, RP_SIGNATURE_ACTION, "v", cap->source_position),   \
          action)
#define RP_RUN_HANDLER(handler, value)                                                             \
  RP_JUMP(                                                                                         \
      rp_get_checked_call_code(cap, handler, RP_SIGNATURE_HANDLER, "pv", cap->source_position),    \
      handler, value)
