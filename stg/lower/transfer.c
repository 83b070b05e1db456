#include "stg/lower/transfer.h"

#include <string.h>

#include "reprise/eval/eval.h"
#include "stg/ir/build.h"
#include "stg/ir/query.h"
#include "stg/lower/checks.h"
#include "stg/lower/control.h"
#include "stg/lower/names.h"
#include "stg/lower/objects.h"
#include "stg/lower/operation.h"
#include "stg/lower/profile.h"
#include "stg/lower/references.h"
#include "stg/lower/switch.h"

uint32_t rp_prepare_return(RpLowerer *lowerer, const RpTarget *next) {
  if (!next) {
    rp_pop_frame(lowerer);
    return 0;
  }
  RpLayout frame = next->layout;
  frame.registers.count = 0;
  rp_emit_argument_moves(lowerer, &frame, (RpAtoms){});
  rp_store_word(lowerer->builder, &rp_sp_operand, 0,
                rp_make_address(lowerer->builder, next->info, 0));
  rp_use_target(lowerer, next, 0);
  return rp_get_frame_layout_words(&frame);
}

static void enter_thunk(RpBuilder *builder, RpValue *thunk) {
  RpValue *code =
      RP_LOAD_FIELD(builder, RpInfo, code, rp_mark_ordered(rp_load_word(builder, thunk, 0)), 0);
  rp_build_tail_call(builder, code, false, &thunk, 1);
}

// Fills the block `unevaluated` with code that enters `thunk`, which returns to `next`.
static void enter_in_block(RpLowerer *lowerer, RpBlock *unevaluated, RpValue *thunk,
                           const RpTarget *next) {
  RpBuilder *builder = lowerer->builder;
  RpBlock *current_block = builder->block;
  guint checkpoint = rp_checkpoint_locations(lowerer);
  rp_enter_block(builder, unevaluated);
  rp_prepare_return(lowerer, next);
  enter_thunk(builder, thunk);
  rp_restore_locations(lowerer, checkpoint);
  rp_enter_block(builder, current_block);
}

// Returns NULL for a single pointer: Note [Checking results].
static const char *get_result_reps(RpLowerer *lowerer, RpAtoms results) {
  const char *reps = rp_get_atom_reps(lowerer->arena, results);
  return g_str_equal(reps, "p") ? nullptr : reps;
}

// ---- Calls and returns

// Updates the thunk inline if the top frame is an update frame, which saves an indirect jump.
static void return_value(RpLowerer *lowerer, RpValue *value) {
  RpBuilder *builder = lowerer->builder;
  rp_flush_heap_offset(builder);
  RpBlock *other = rp_new_block(builder, RP_FREQUENCY_LOW);
  rp_jump_if(builder,
             rp_build_compare(builder, RP_IF_NOT_EQUAL, rp_load_word(builder, &rp_sp_operand, 0),
                              rp_make_runtime_address(builder, "rp_update_frame_info")),
             other);
  RpValue *thunk = RP_LOAD_FIELD(builder, RpUpdateFrame, thunk, &rp_sp_operand, 0);
  rp_jump_unless(builder, rp_build_range_test(builder, RP_OFFSET_OF(RpCap, fast_updates), thunk),
                 other);
  RP_STORE_FIELD(builder, RpThunk, payload, thunk, 0, value);
  rp_mark_ordered(RP_STORE_FIELD(builder, RpThunk, info, thunk, 0,
                                 rp_make_runtime_address(builder, "rp_indirection_info")));
  RP_ADD_TO_CAP(builder, control, rp_make_constant(builder, -RP_ONE_UPDATE));
  rp_build_set_sp(builder, &rp_sp_operand, sizeof(RpUpdateFrame));
  rp_build_return(builder, &value, 1);
  rp_enter_block(builder, other);
  rp_build_return(builder, &value, 1);
}

static void lower_return(RpLowerer *lowerer, RpAtoms results) {
  RpValue **registers = rp_get_values(lowerer, results);
  const char *reps = get_result_reps(lowerer, results);
  if (lowerer->options.checked && reps)
    rp_set_result_reps(lowerer, reps);
  rp_pop_frame(lowerer);

  if (!lowerer->options.checked && results.count == 1 &&
      rp_get_rep(results.items[0]) == RP_REP_EVALUATED &&
      (lowerer->closure->kind == RP_BINDING_THUNK ||
       (rp_get_var(results.items[0]) && results.items[0].var->binding &&
        !results.items[0].var->module)))
    return_value(lowerer, registers[0]);
  else
    rp_build_return(lowerer->builder, registers, results.count);
}

// In an unchecked program, a function's tag proves that its arity matches the arguments.
static void call_by_tag(RpLowerer *lowerer, const char *reps, RpValue *const *registers,
                        uint32_t count) {
  RpBuilder *builder = lowerer->builder;
  uint32_t arity = count - 1;
  RpValue *object = rp_build_offset(builder, registers[0], -(int64_t)arity);
  RpBlock *slow_path = rp_branch_if(builder, rp_build_tag(builder, object), RP_FREQUENCY_LOW);
  RpValue *info = rp_load_word(builder, registers[0], -(int64_t)arity);
  rp_build_tail_call(builder, RP_LOAD_FIELD(builder, RpInfo, code, info, 0), false, registers,
                     count);
  rp_enter_block(builder, slow_path);
  rp_jump_to_runtime(builder, RP_TEXT(lowerer, "rp_apply_%s", reps), registers, count);
}

static void call_by_signature(RpLowerer *lowerer, RpPosition position, const char *reps,
                              RpValue *const *registers, uint32_t count) {
  RpBuilder *builder = lowerer->builder;
  uint32_t signature = rp_encode_signature(reps);
  if (signature) {
    RpBlock *slow_path = rp_new_block(builder, RP_FREQUENCY_RARE);
    rp_jump_if(builder, rp_build_is_immediate(builder, registers[0]), slow_path);
    RpValue *info = rp_build_header(builder, registers[0]);
    rp_jump_if(builder,
               rp_compare_constant(builder, RP_IF_NOT_EQUAL,
                                   RP_LOAD_FIELD(builder, RpInfo, signature, info, 0), signature),
               slow_path);
    rp_build_tail_call(builder, RP_LOAD_FIELD(builder, RpInfo, code, info, 0), false, registers,
                       count);
    rp_enter_block(builder, slow_path);
  }
  RP_STORE_CAP(builder, argument_reps, rp_make_string(builder, reps));
  RP_STORE_CAP(builder, source_position,
               lowerer->options.checked ? rp_make_position(lowerer, position)
                                        : rp_make_constant(builder, 0));
  rp_jump_to_runtime(builder, "rp_apply", registers, count);
}

static void lower_call(RpLowerer *lowerer, const RpExpr *call, const RpTarget *next) {
#define LIST_REPS(reps, pointers, has_void) #reps,
  static const char *const common_reps[] = {RP_COMMON_ARGUMENTS(LIST_REPS) nullptr};
  RpBuilder *builder = lowerer->builder;
  const char *reps = rp_get_atom_reps(lowerer->arena, call->args);
  const char *params = rp_get_known_params(lowerer->arena, call->head);
  bool is_known = params && rp_reps_equal(params, reps);
  uint32_t count = 1 + call->args.count;
  RpValue **registers = RP_NEW(lowerer->arena, RpValue *, count);
  if (is_known && call->head.var->module) {
    rp_add_reference(lowerer, lowerer->unit->node, rp_get_global_node(lowerer, call->head.var));
    registers[0] = &rp_undefined_operand;
  } else {
    registers[0] = rp_get_value(lowerer, call->head);
  }
  for (uint32_t i = 1; i < count; i++)
    registers[i] = rp_get_value(lowerer, call->args.items[i - 1]);
  rp_prepare_return(lowerer, next);
  rp_profile_call(lowerer, call);
  rp_flush_heap_offset(builder);
  if (is_known) {
    bool is_direct;
    RpLabel *code = rp_get_callee_label(lowerer, call->head.var, &is_direct);
    rp_build_tail_call(builder, rp_make_address(builder, code, 0), is_direct, registers, count);
  } else if (!lowerer->options.checked && g_strv_contains(common_reps, reps)) {
    call_by_tag(lowerer, reps, registers, count);
  } else {
    call_by_signature(lowerer, call->position, reps, registers, count);
  }
}

static void lower_out_of_line(RpLowerer *lowerer, const RpExpr *expr, const RpTarget *next) {
  lowerer->unit->usage.calls = true;
  if (expr->kind == RP_EXPR_CALL)
    lower_call(lowerer, expr, next);
  else if (expr->kind == RP_EXPR_CONTROL)
    rp_lower_control_primop(lowerer, expr, next);
  else
    rp_lower_out_of_line_operation(lowerer, expr, next);
}

void rp_lower_tail(RpLowerer *lowerer, const RpExpr *expr) {
  if (expr->kind == RP_EXPR_RETURN) {
    lower_return(lowerer, expr->args);
  } else if (expr->kind == RP_EXPR_EVAL) {
    RpValue *pointer = rp_get_value(lowerer, expr->head);
    RpBlock *unevaluated = rp_new_block(lowerer->builder, RP_FREQUENCY_RARE);
    RpValue *value = rp_require_value(lowerer->builder, pointer, unevaluated);
    enter_in_block(lowerer, unevaluated, pointer, nullptr);
    rp_pop_frame(lowerer);
    rp_build_return(lowerer->builder, &value, 1);
    // A single-entry thunk that only evaluates another could be a loop.
    lowerer->unit->usage.calls = true;
  } else {
    lower_out_of_line(lowerer, expr, nullptr);
  }
}

// ---- Return points

static RpTarget begin_return_point(RpLowerer *lowerer, const RpExpr *bind, RpFrequency frequency) {
  RpTarget target =
      rp_new_target(lowerer, rp_plan_layout(lowerer, bind->vars, bind->live, RP_SAVE_IN_SLOTS));
  // The check of a discarded result reads the first register.
  if (bind->rejects_action)
    rp_set_parameters(lowerer->builder, target.block, &(RpMachineType){RP_TYPE_WORD}, 1);
  target.block->frequency = frequency;
  rp_declare_entry(lowerer, target.block, RP_ENTRY_RETURN, nullptr);
  rp_get_target_info(lowerer, &target);
  rp_begin_unit(lowerer, &target, bind->position);
  return target;
}

// The stack check that covered the frame also covers RP_HEADROOM_WORDS more, so only a larger
// `extra_words` needs a check here.
static void check_return_point(RpLowerer *lowerer, RpTarget *target) {
  const RpCodeUnit *unit = lowerer->unit;
  uint32_t extra_words = unit->usage.stack_words - unit->frame_words;
  uint32_t checked_words = extra_words > RP_HEADROOM_WORDS ? extra_words : 0;
  rp_add_target_info(lowerer, target, unit->position, target->block, checked_words);
  rp_check_limits(lowerer, target, checked_words, false);
  target->usage.stack_words = unit->usage.stack_words - checked_words;
}

// The frame is still on top, so a result that is entered returns to this return point.
static void evaluate_results(RpLowerer *lowerer, RpTarget *target, RpVars results) {
  RpBuilder *builder = lowerer->builder;
  RpValue *const *registers = target->block->parameters;
  RpBlock *unevaluated = rp_new_block(builder, RP_FREQUENCY_RARE);
  for (uint32_t i = 0; i < results.count; i++)
    if (results.items[i]->rep == RP_REP_EVALUATED)
      rp_jump_unless(builder, rp_build_tag(builder, registers[i]), unevaluated);
  RpBuilder saved_builder = *builder;
  rp_enter_block(builder, unevaluated);
  if (results.count == 1 && results.items[0]->rep == RP_REP_EVALUATED)
    rp_jump_to_runtime(builder, "rp_evaluate", registers, 1);
  else
    rp_build_trampoline_call(lowerer, "rp_evaluate_registers", target, registers);
  *builder = saved_builder;
}

static void lower_call_and_return(RpLowerer *lowerer, const RpExpr *bind) {
  RpTarget next = begin_return_point(lowerer, bind, RP_FREQUENCY_NORMAL);
  rp_lower_expr(lowerer, bind->body);
  rp_begin_checks(lowerer);
  bool are_results_known = rp_get_operation_results(lowerer->arena, bind->bound);
  bool checks_results = lowerer->options.checked && !are_results_known;
  const char *reps = get_result_reps(lowerer, rp_make_atoms(lowerer->module, bind->vars));
  if (checks_results && bind->rejects_action)
    rp_check_statement_result(lowerer, bind->position, next.block->parameters[0]);
  else if (checks_results && !bind->discards)
    rp_check_result_reps(lowerer, bind->position, reps);
  if (!are_results_known && !bind->bound->tagged)
    evaluate_results(lowerer, &next, bind->vars);
  check_return_point(lowerer, &next);
  if (checks_results && reps)
    rp_set_result_reps(lowerer, nullptr);
  rp_end_unit(lowerer);
  lower_out_of_line(lowerer, bind->bound, &next);
}

// A tagged pointer, the common case, jumps directly to the unit `evaluated`. An untagged pointer is
// entered with a frame whose return point only jumps to `evaluated`.
static void lower_evaluation(RpLowerer *lowerer, const RpExpr *bind) {
  RpValue *pointer = rp_get_value(lowerer, bind->bound->head);
  RpBuilder *builder = lowerer->builder;
  const RpAlternative *unboxing = rp_find_unboxing(lowerer, bind);
  RpVars vars =
      unboxing ? RP_CONCATENATE(lowerer->arena, bind->vars, unboxing->fields) : bind->vars;
  RpAtoms results = rp_make_atoms(lowerer->module, vars);
  RpTarget evaluated =
      rp_new_target(lowerer, rp_plan_layout(lowerer, vars, bind->live, RP_SAVE_WITH_FEWEST_MOVES));
  rp_begin_unit(lowerer, &evaluated, bind->position);
  rp_lower_expr(lowerer, unboxing ? unboxing->body : bind->body);
  evaluated.usage = rp_end_unit(lowerer);

  RpTarget return_point = begin_return_point(lowerer, bind, RP_FREQUENCY_RARE);
  if (unboxing)
    rp_define_field(lowerer, vars.items[1], (RpField){vars.items[0], .form = RP_LIKELY_IMMEDIATE});
  rp_jump_to_target(lowerer, &evaluated, results);
  rp_begin_checks(lowerer);
  // A single-entry thunk has no update frame to check and evaluate what it returns.
  if (lowerer->options.checked)
    rp_check_result_reps(lowerer, bind->position, nullptr);
  evaluate_results(lowerer, &return_point, bind->vars);
  check_return_point(lowerer, &return_point);
  rp_end_unit(lowerer);

  RpBlock *unevaluated = rp_new_block(builder, RP_FREQUENCY_RARE);
  RpValue *const *values = unboxing ? rp_require_box(builder, pointer, unevaluated)
                                    : &(RpValue *){rp_require_value(builder, pointer, unevaluated)};
  enter_in_block(lowerer, unevaluated, pointer, &return_point);
  for (uint32_t i = 0; i < vars.count; i++)
    rp_define_variable(lowerer, vars.items[i], values[i]);
  rp_jump_to_target(lowerer, &evaluated, results);
}

void rp_lower_bind_with_frame(RpLowerer *lowerer, const RpExpr *bind) {
  if (bind->bound->kind == RP_EXPR_EVAL)
    lower_evaluation(lowerer, bind);
  else
    lower_call_and_return(lowerer, bind);
}
