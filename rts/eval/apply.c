// Generic application: every call whose target is not an evaluated function of the right arity.
// Unknown calls follow the eval/apply model (Marlow and Peyton Jones 2004).
#include "reprise/eval/check.h"
#include "reprise/eval/eval.h"
#include "rts/eval/partial.h"
#include "rts/eval/values.h"

const RpInfo rp_partial_info = {.kind = RP_PARTIAL, .name = "partial application"};

// Applies the returned function to the arguments that the frame holds.
static RP_CODE(apply_result) {
  RpValuesFrame *frame = (RpValuesFrame *)sp;
  rp_check_results(cap, sp, nullptr, frame->auxiliary_text);
  if (RP_UNLIKELY(!RP_TAG(r0)))
    RP_ENTER(r0);
  cap->argument_reps = frame->reps;
  cap->source_position = frame->auxiliary_text;
  cap->registers[0] = r0;
  sp = rp_pop_values(frame, cap->registers + 1);
  RP_JUMP_STORED(rp_apply);
}

static const RpInfo apply_frame_info = {
    .code = apply_result, .kind = RP_VALUES_FRAME, .reps = "p", .name = "apply"};

RP_INLINE void push_arguments(RpCap *cap, const RpWord *arguments, const char *reps, size_t count) {
  rp_push_values(cap, &apply_frame_info, arguments, reps, count)->auxiliary_text =
      cap->source_position;
}

static void check_arguments(RpCap *cap, const RpInfo *function, size_t first, size_t count) {
  const char *parameters = rp_get_register_reps(function) + 1;
  for (size_t i = 0; i < count && first + i < function->arity; i++) {
    RpRep expected = rp_get_lazy_rep(parameters[first + i]);
    RpRep actual = rp_get_lazy_rep(cap->argument_reps[i]);
    if (actual != expected)
      rp_fail_check(cap, cap->sp, cap->source_position, "argument %zu of %s must be %s, but is %s",
                    first + i + 1, function->name, rp_get_rep_name(expected),
                    rp_get_rep_name(actual));
  }
}

// Needs a heap check, because a deep stack of apply frames can allocate one partial application per
// frame with no other check in between.
RP_CODE(rp_return_partial) {
  static const RpInfo info = RP_BLOCK_INFO(rp_return_partial, "p");
  if (RP_HEAP_CHECK_FAILS())
    RP_POLL(&info);
  RP_RETURN(r0);
}

RP_INLINE size_t count_reps(const char *reps) {
  size_t count = 1;
  while (reps[count]) {
    count++;
    __asm__("" : "+r"(count));
  }
  return count;
}

RP_CODE(rp_apply) {
  RP_STORE_REGISTERS();
  RP_SAVE();
  const char *reps = cap->argument_reps;
  size_t count = count_reps(reps);
  if (!RP_TAG(r0)) {
    push_arguments(cap, cap->registers + 1, reps, count);
    RP_LOAD();
    RP_ENTER(r0);
  }

  const RpInfo *function = rp_get_info(r0);
  size_t stored_count = 0;
  if (function == &rp_partial_info) {
    const RpPartial *partial = rp_untag_other(r0);
    rp_unpack_partial(cap, partial, count);
    stored_count = partial->count;
    function = rp_get_info(partial->function);
  } else if (RP_UNLIKELY(function->kind != RP_FUNCTION && function->kind != RP_CONTINUATION)) {
    rp_fail_value(cap, sp, cap->source_position, r0, "a function");
  }
  if (cap->checked)
    check_arguments(cap, function, stored_count, count);

  size_t arity = function->arity;
  if (stored_count + count < arity) {
    rp_make_partial(cap, &hp, stored_count + count);
    RP_JUMP(rp_return_partial, cap->registers[0]);
  }
  if (stored_count + count > arity)
    push_arguments(cap, cap->registers + 1 + arity, reps + arity - stored_count,
                   stored_count + count - arity);
  RP_LOAD();
  RP_JUMP_STORED(function->code);
}
