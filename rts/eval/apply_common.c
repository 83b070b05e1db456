// Specialisations of rp_apply for the most common arguments in an unchecked program: a few
// pointers, optionally followed by `()`. The argument count is a constant, and the frames have a
// fixed layout.
#include "reprise/eval/eval.h"
#include "rts/eval/partial.h"
#include "rts/heap/update.h"

#define DECLARE_FRAME(reps, pointer_count, has_void) static const RpInfo frame_##reps;
RP_COMMON_ARGUMENTS(DECLARE_FRAME)

RP_INLINE const RpInfo *get_apply_frame_info(size_t pointer_count, bool has_void) {
#define LIST_FRAME(reps, pointer_count, has_void) [has_void][pointer_count] = &frame_##reps,
  static const RpInfo *const frames[2][RP_MAX_COMMON_POINTERS + 1] = {
      RP_COMMON_ARGUMENTS(LIST_FRAME)};
  return frames[has_void][pointer_count];
}

// Pushes the arguments beyond `arity`, which is 0 for a thunk. Returns false if the stack has no
// space.
RP_INLINE bool push_extra_arguments(RpCap *cap, RpWord **sp, size_t arity, size_t pointer_count,
                                    bool has_void, const RpWord *arguments) {
  size_t size_words = 1 + pointer_count - arity;
  if (RP_UNLIKELY(!rp_stack_has_space(cap, *sp, size_words)))
    return false;
  RpWord *frame = *sp - size_words;
  frame[0] = (RpWord)get_apply_frame_info(pointer_count - arity, has_void);
  for (size_t i = arity; i < pointer_count; i++)
    frame[1 + i - arity] = arguments[i];
  *sp = frame;
  return true;
}

// Builds or unpacks a partial application. Returns the code to jump to.
RP_INLINE RpCode *apply_slow_path(RpCap *cap, RpWord **hp, const char *reps, size_t count) {
  RpWord function = cap->registers[0];
  if (RP_TAG(function) > count && RP_TAG(function) < RP_TAG_OTHER) {
    rp_make_partial(cap, hp, count);
    return rp_return_partial;
  }
  const RpPartial *partial = rp_untag(function);
  if (partial->info == &rp_partial_info &&
      rp_get_header(partial->function)->arity == partial->count + count) {
    rp_unpack_partial(cap, partial, count);
    return rp_get_header(partial->function)->code;
  }
  cap->argument_reps = reps;
  return rp_apply;
}

#define CALL_IF_ARITY(arity, pointer_count, has_void)                                              \
  if ((arity) < (pointer_count) + (has_void) && RP_TAG(r0) == (arity) &&                           \
      push_extra_arguments(cap, &sp, arity, pointer_count, has_void,                               \
                           (RpWord[]){r1, r2, cap->registers[3], cap->registers[4]}))              \
  RP_JUMP_SAME_REGISTERS(rp_get_function_code(r0, arity))

#define CALL_EVALUATED(argument_reps, pointer_count, has_void)                                     \
  if (RP_LIKELY(RP_TAG(r0) == (pointer_count) + (has_void)))                                       \
    RP_JUMP_SAME_REGISTERS(rp_get_function_code(r0, (pointer_count) + (has_void)));                \
  CALL_IF_ARITY(1, pointer_count, has_void);                                                       \
  CALL_IF_ARITY(2, pointer_count, has_void);                                                       \
  CALL_IF_ARITY(3, pointer_count, has_void);                                                       \
  RP_JUMP_SAME_REGISTERS(apply_slow_path_##argument_reps)

#define DEFINE_APPLY(argument_reps, pointer_count, has_void)                                       \
  static __attribute__((noinline)) RP_CODE(apply_slow_path_##argument_reps) {                      \
    if (!RP_TAG(r0) && (r0 = rp_resolve_indirection(cap, r0), RP_TAG(r0)))                         \
      RP_JUMP_SAME_REGISTERS(rp_apply_##argument_reps);                                            \
    RP_STORE_REGISTERS();                                                                          \
    RpCode *next = apply_slow_path(cap, &hp, #argument_reps, (pointer_count) + (has_void));        \
    RP_JUMP_STORED(next);                                                                          \
  }                                                                                                \
  RP_CODE(rp_apply_##argument_reps) {                                                              \
    if (rp_needs_entering(&r0) && rp_get_header(r0) != &rp_caf_info)                               \
      CALL_IF_ARITY(0, pointer_count, has_void);                                                   \
    CALL_EVALUATED(argument_reps, pointer_count, has_void);                                        \
  }                                                                                                \
  static RP_CODE(return_to_##argument_reps) {                                                      \
    if (RP_UNLIKELY(!RP_TAG(r0)))                                                                  \
      RP_ENTER(r0);                                                                                \
    r1 = (pointer_count) >= 1 ? sp[1] : r1;                                                        \
    r2 = (pointer_count) >= 2 ? sp[2] : r2;                                                        \
    cap->registers[3] = (pointer_count) >= 3 ? sp[3] : cap->registers[3];                          \
    cap->registers[4] = (pointer_count) >= 4 ? sp[4] : cap->registers[4];                          \
    sp += 1 + (pointer_count);                                                                     \
    CALL_EVALUATED(argument_reps, pointer_count, has_void);                                        \
  }                                                                                                \
  static const RpInfo frame_##argument_reps = {                                                    \
      .code = return_to_##argument_reps,                                                           \
      .size_words = 1 + (pointer_count),                                                           \
      .kind = RP_FRAME,                                                                            \
      .reps = &"ppppp"[RP_MAX_COMMON_POINTERS - (pointer_count)],                                  \
      .name = "apply"};

RP_COMMON_ARGUMENTS(DEFINE_APPLY)
