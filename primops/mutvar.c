#include "reprise/primops/mutvar.h"

#include "reprise/eval/check.h"
#include "reprise/eval/eval.h"

// The thunk `function argument`.
typedef struct Application {
  const RpInfo *info;
  RpWord function;
  RpWord argument;
} Application;

static const RpInfo application_info;
static const RpSelectorInfo first_field_info;

const RpInfo rp_mut_var_info = {.size_words = RP_WORDS_OF(RpMutVar),
                                .pointer_count = 1,
                                .kind = RP_MUT_VAR,
                                .name = "a mutable variable"};

// Space for an update frame and a one-word frame, plus the headroom.
enum { THUNK_STACK_WORDS = RP_WORDS_OF(RpUpdateFrame) + 1 + RP_HEADROOM_WORDS };

static RP_CODE(enter_application) {
  if (RP_STACK_CHECK_FAILS(THUNK_STACK_WORDS))
    RP_POLL(&application_info);
  RP_REQUIRE_PRIVATE_THUNK();
  Application thunk = *(const Application *)r0;
  RP_BEGIN_UPDATE(&rp_checked_update_frame_info);
  RP_JUMP(rp_get_checked_call_code(cap, thunk.function, RP_SIGNATURE_POINTER, "p",
                                   cap->source_position),
          thunk.function, thunk.argument);
}

static const RpInfo application_info = {.code = enter_application,
                                        .size_words = RP_WORDS_OF(Application),
                                        .pointer_count = 2,
                                        .kind = RP_THUNK,
                                        .stack_words = THUNK_STACK_WORDS,
                                        .reps = "ppp",
                                        .name = "application"};

void rp_check_first_field(RpCap *cap, const RpWord *callers, RpWord value,
                          const char *source_position) {
  if (RP_UNLIKELY(!rp_can_select(&first_field_info, rp_get_info(value))))
    rp_fail_value(cap, callers, source_position, value, "a constructor with a ptr field");
}

static RP_CODE(select_first_field) {
  if (RP_UNLIKELY(!RP_TAG(r0)))
    RP_ENTER(r0);
  rp_check_first_field(cap, sp, r0, "atomicModifyMutVar2#");
  sp++;
  RP_RETURN(((const RpWord *)rp_untag(r0))[first_field_info.info.selected_word]);
}

static RP_CODE(enter_first_field) {
  static const RpInfo frame = RP_FRAME_INFO(select_first_field, "", "p");
  if (RP_STACK_CHECK_FAILS(THUNK_STACK_WORDS))
    RP_POLL(&first_field_info.info);
  RP_REQUIRE_PRIVATE_THUNK();
  RpWord scrutinee = ((const RpThunk *)r0)->payload;
  RP_BEGIN_UPDATE(&rp_update_frame_info);
  *--sp = (RpWord)&frame;
  RP_JUMP(select_first_field, scrutinee);
}

static const RpSelectorInfo first_field_info = {.info = {.code = enter_first_field,
                                                         .size_words = RP_WORDS_OF(RpThunk),
                                                         .pointer_count = 1,
                                                         .selected_word = 1,
                                                         .kind = RP_SELECTOR,
                                                         .stack_words = THUNK_STACK_WORDS,
                                                         .reps = "pp",
                                                         .name = "first field"}};

static RpWord *get_slot(RpWord variable) {
  return &((RpMutVar *)rp_untag_other(variable))->value;
}

static bool compare_and_swap(RpCap *cap, RpWord variable, RpWord *expected, RpWord value) {
  bool succeeded = rp_compare_and_swap(cap, get_slot(variable), expected, value);
  if (succeeded)
    rp_apply_write_barrier(cap, get_slot(variable), *expected, value);
  return succeeded;
}

void rp_prim_compare_and_swap_mut_var(RpCap *cap, RpWord variable, RpWord expected, RpWord value,
                                      RpWord *failed, RpWord *current) {
  *failed = !compare_and_swap(cap, variable, &expected, value);
  *current = *failed ? expected : value;
}

// Atomically stores `value`, which refers to `thunk`, and makes the old value the thunk's argument.
RP_INLINE void modify_mut_var(RpCap *cap, RpWord variable, Application *thunk, RpWord value,
                              RpWord *old) {
  RpWord expected = RP_LOAD_ACQUIRE(*get_slot(variable));
  do
    thunk->argument = expected;
  while (!compare_and_swap(cap, variable, &expected, value));
  *old = expected;
}

static Application *allocate_application(RpWord **hp, RpWord function) {
  Application *thunk = rp_bump(hp, RP_WORDS_OF(Application));
  *thunk = (Application){.info = &application_info, .function = function};
  return thunk;
}

void rp_prim_modify_mut_var(RpCap *cap, RpWord **hp, RpWord variable, RpWord function, RpWord *old,
                            RpWord *applied) {
  *applied = (RpWord)allocate_application(hp, function);
  modify_mut_var(cap, variable, (Application *)*applied, *applied, old);
}

void rp_prim_modify_mut_var_by_field(RpCap *cap, RpWord **hp, RpWord variable, RpWord function,
                                     RpWord *old, RpWord *applied) {
  *applied = (RpWord)allocate_application(hp, function);
  RpThunk *selector = rp_bump(hp, RP_WORDS_OF(RpThunk));
  *selector = (RpThunk){&first_field_info.info, *applied};
  modify_mut_var(cap, variable, (Application *)*applied, (RpWord)selector, old);
}
