#include "stg/lower/control.h"

#include "reprise/control/control.h"
#include "stg/ir/build.h"
#include "stg/ir/query.h"
#include "stg/lower/objects.h"
#include "stg/lower/profile.h"
#include "stg/lower/transfer.h"

// ---- Continuing in the primop's body

// `continuation` is NULL unless the primop captures.
static void jump_to_body(RpOperation *operation, RpValue *continuation) {
  if (continuation)
    operation->body_registers[0] = continuation;
  rp_build_jump(operation->builder, operation->body_target->block, operation->body_registers);
}

static void lower_slow_path(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  bool captures = operation->expr->vars.count;
  rp_call_primop_function(operation);
  RpValue *is_ready = rp_build_extend(builder, RP_ACCESS_UINT8, operation->results[captures]);
  RpBlock *interrupted = rp_branch_unless(builder, is_ready, RP_FREQUENCY_RARE);
  jump_to_body(operation, captures ? operation->results[0] : nullptr);
  rp_enter_block(builder, interrupted);
  rp_build_trampoline_call(operation->lowerer, "rp_poll", operation->body_target,
                           operation->body_registers);
}

void rp_finish_fast_and_slow_paths(RpOperation *operation, RpValue *continuation,
                                   RpBlock *slow_path) {
  jump_to_body(operation, continuation);
  rp_enter_block(operation->builder, slow_path);
  lower_slow_path(operation);
}

// ---- Pushing frames

// The unit's stack check covers these frames, as it does ordinary ones.
static void push_frame(RpOperation *operation, const char *info, RpValue *const *words,
                       uint32_t count) {
  RpBuilder *builder = operation->builder;
  rp_build_set_sp(builder, &rp_sp_operand, -RP_WORD_BYTES * (count + 1));
  rp_store_word(builder, &rp_sp_operand, 0, rp_make_runtime_address(builder, info));
  for (uint32_t i = 0; i < count; i++)
    rp_store_word(builder, &rp_sp_operand, (i + 1) * RP_WORD_BYTES, words[i]);
  operation->pushed_words = count + 1;
}

// `operands` are stored after the frame's link.
static void push_control_frame(RpOperation *operation, const char *info, RpValue *const *operands,
                               uint32_t count) {
  RpBuilder *builder = operation->builder;
  RpValue *words[RP_WORDS_OF(RpMarkFrame)] = {&rp_undefined_operand};
  for (uint32_t i = 0; i < count; i++)
    words[i + 1] = operands[i];
  push_frame(operation, info, words, count + 1);
  RpValue *link =
      rp_build_binary(builder, RP_OP_SUBTRACT, RP_LOAD_CAP(builder, control), &rp_sp_operand);
  RP_STORE_FIELD(builder, RpControlFrame, link, &rp_sp_operand, 0, link);
  RP_STORE_CAP(builder, control, &rp_sp_operand);
}

static void lower_handler(RpOperation *operation) {
  push_control_frame(operation, operation->row->symbol, operation->arguments, 1);
  jump_to_body(operation, nullptr);
}

static void lower_keep_alive(RpOperation *operation) {
  push_frame(operation, "rp_keep_alive_frame_info", operation->arguments, 1);
  jump_to_body(operation, nullptr);
}

static RpValue *has_control_on_top(RpBuilder *builder) {
  return rp_build_compare(builder, RP_IF_EQUAL, &rp_sp_operand, RP_LOAD_CAP(builder, control));
}

// Pushes a frame that the slow path may merge with a control frame directly below it.
static void lower_merging_handler(RpOperation *operation) {
  RpBlock *slow_path =
      rp_branch_if(operation->builder, has_control_on_top(operation->builder), RP_FREQUENCY_LOW);
  push_control_frame(operation, operation->row->symbol, operation->arguments,
                     operation->expr->args.count);
  rp_finish_fast_and_slow_paths(operation, nullptr, slow_path);
}

// Only an underflow, thaw or mask frame on top needs more than a push: Note [Masks].
static void lower_mask(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpMask mask = operation->row->code;
  RpBlock *slow_path = rp_new_block(builder, RP_FREQUENCY_LOW);
  RpValue *outer_mask = RP_LOAD_CAP(builder, mask);
  RpBlock *unchanged = rp_branch_if(
      builder, rp_compare_constant(builder, RP_IF_EQUAL, outer_mask, mask), RP_FREQUENCY_LOW);
  RpValue *top_kind =
      RP_LOAD_FIELD(builder, RpInfo, kind, rp_load_word(builder, &rp_sp_operand, 0), 0);
  rp_jump_if(builder, rp_compare_constant(builder, RP_IF_ABOVE_OR_EQUAL, top_kind, RP_MASK_FRAME),
             slow_path);
  if (mask == RP_UNMASKED)
    rp_jump_if(builder, RP_LOAD_CAP(builder, has_pending_async_exception), slow_path);
  push_control_frame(operation, "rp_mask_frame_info", &outer_mask, 1);
  RP_STORE_CAP(builder, mask, rp_make_constant(builder, mask));
  jump_to_body(operation, nullptr);
  rp_enter_block(builder, unchanged);
  rp_finish_fast_and_slow_paths(operation, nullptr, slow_path);
}

// ---- Prompts

RpValue *rp_get_prompt_operand(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  if (operation->row->code == RP_TAGGED_PROMPT)
    return operation->arguments[0];
  RpValue *type =
      operation->expr->args.count ? operation->arguments[0] : rp_make_constant(builder, 0);
  return rp_build_with_constant(
      builder, RP_OP_OR, rp_build_with_constant(builder, RP_OP_SHIFT_LEFT, type, RP_BOX_SHIFT),
      RP_UNTYPED_RESET);
}

void rp_require_prompt(RpBuilder *builder, RpValue *frame, RpValue *operand, RpBlock *otherwise) {
  RpValue *info = rp_make_runtime_address(builder, "rp_prompt_frame_info");
  rp_jump_if(builder,
             rp_build_compare(builder, RP_IF_NOT_EQUAL, rp_load_word(builder, frame, 0), info),
             otherwise);
  rp_jump_if(builder,
             rp_build_compare(builder, RP_IF_NOT_EQUAL,
                              RP_LOAD_FIELD(builder, RpHandlerFrame, operand, frame, 0), operand),
             otherwise);
}

static void require_no_update_frame(RpBuilder *builder, RpValue *link, RpBlock *otherwise) {
  rp_jump_if(builder, rp_build_with_constant(builder, RP_OP_DIVIDE_UNSIGNED, link, RP_ONE_UPDATE),
             otherwise);
}

void rp_build_reset_frame(RpOperation *operation, RpValue *operand, RpBlock *slow_path) {
  RpBuilder *builder = operation->builder;
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_VOID);
  RpBlock *needs_push = rp_branch_unless(builder, has_control_on_top(builder), RP_FREQUENCY_LOW);
  rp_require_prompt(builder, &rp_sp_operand, operand, slow_path);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, needs_push);
  push_control_frame(operation, "rp_prompt_frame_info", &operand, 1);
  rp_build_jump(builder, done, nullptr);
  rp_enter_block(builder, done);
}

static void lower_reset(RpOperation *operation) {
  RpBlock *slow_path = rp_new_block(operation->builder, RP_FREQUENCY_RARE);
  rp_build_reset_frame(operation, rp_get_prompt_operand(operation), slow_path);
  rp_finish_fast_and_slow_paths(operation, nullptr, slow_path);
}

void rp_pop_to_prompt(RpOperation *operation, RpValue *prompt) {
  RpBuilder *builder = operation->builder;
  bool is_popped = operation->row->code == RP_TAGGED_PROMPT;
  RpValue *link = is_popped ? RP_LOAD_FIELD(builder, RpControlFrame, link, prompt, 0)
                            : rp_make_constant(builder, 0);
  RP_STORE_CAP(builder, control, rp_build_binary(builder, RP_OP_ADD, prompt, link));
  rp_build_set_sp(builder, prompt, is_popped ? (int64_t)sizeof(RpHandlerFrame) : 0);
}

static void lower_abort(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpBlock *slow_path = rp_new_block(builder, RP_FREQUENCY_RARE);
  RpValue *prompt = RP_LOAD_CAP(builder, control);
  require_no_update_frame(builder, prompt, slow_path);
  rp_require_prompt(builder, prompt, rp_get_prompt_operand(operation), slow_path);
  rp_pop_to_prompt(operation, prompt);
  rp_finish_fast_and_slow_paths(operation, nullptr, slow_path);
}

// For Note [Tail resumption]. The fast path finds the prompt if it is the newest control frame, or
// is directly below one other prompt.
static void lower_is_open(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpBlock *done = rp_new_merge_block(builder, RP_TYPE_WORD);
  RpBlock *slow_path = rp_new_block(builder, RP_FREQUENCY_RARE);
  RpBlock *check_second_frame = operation->row->code == RP_TAGGED_PROMPT
                                    ? rp_new_block(builder, RP_FREQUENCY_LOW)
                                    : slow_path;
  RpValue *operand = rp_get_prompt_operand(operation);
  RpValue *frame = RP_LOAD_CAP(builder, control);
  require_no_update_frame(builder, frame, slow_path);
  rp_jump_if(builder,
             rp_build_compare(builder, RP_IF_NOT_EQUAL, rp_load_word(builder, frame, 0),
                              rp_make_runtime_address(builder, "rp_prompt_frame_info")),
             slow_path);
  rp_jump_if(builder,
             rp_build_compare(builder, RP_IF_NOT_EQUAL,
                              RP_LOAD_FIELD(builder, RpHandlerFrame, operand, frame, 0), operand),
             check_second_frame);
  rp_build_merge(builder, done, rp_make_constant(builder, true));
  if (check_second_frame != slow_path) {
    rp_enter_block(builder, check_second_frame);
    frame = rp_build_binary(builder, RP_OP_ADD, frame,
                            RP_LOAD_FIELD(builder, RpControlFrame, link, frame, 0));
    require_no_update_frame(builder, frame, slow_path);
    rp_require_prompt(builder, frame, operand, slow_path);
    rp_build_merge(builder, done, rp_make_constant(builder, true));
  }
  rp_enter_block(builder, slow_path);
  rp_call_primop_function(operation);
  rp_build_merge(builder, done, operation->results[0]);
  operation->results[0] = rp_enter_block(builder, done);
}

// No mark is above the prompt if that is the newest control frame.
static void lower_lookup_mark_above(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpBlock *done = rp_new_block(builder, RP_FREQUENCY_NORMAL);
  rp_set_parameters(builder, done, (RpMachineType[]){RP_TYPE_WORD, RP_TYPE_WORD}, 2);
  RpBlock *slow_path = rp_new_block(builder, RP_FREQUENCY_LOW);
  RpValue *frame = RP_LOAD_CAP(builder, control);
  require_no_update_frame(builder, frame, slow_path);
  rp_require_prompt(builder, frame, operation->arguments[1], slow_path);
  rp_build_jump(builder, done,
                (RpValue *[]){rp_make_constant(builder, false), operation->arguments[0]});
  rp_enter_block(builder, slow_path);
  rp_call_primop_function(operation);
  rp_build_jump(builder, done, operation->results);
  rp_enter_block(builder, done);
  operation->results[0] = done->parameters[0];
  operation->results[1] = done->parameters[1];
}

static void lower_new_prompt_tag(RpOperation *operation) {
  RpBuilder *builder = operation->builder;
  RpValue *id = rp_build_offset(builder, RP_LOAD_CAP(builder, next_tag_id), 1);
  RP_STORE_CAP(builder, next_tag_id, id);
  if (operation->row->code)
    id = rp_build_offset(builder, id, RP_OPAQUE_TAG_BIT);
  operation->results[0] = rp_build_object(
      builder, RP_TAG_OTHER, RP_VALUES(rp_make_runtime_address(builder, "rp_prompt_tag_info"), id));
}

// clang-format off
#define ROW(name, function, row_code) {.c_name = (name), .lower = (function), .code = (row_code)}
#define FRAME(name, function, info) {.c_name = (name), .lower = (function), .symbol = "rp_" #info "_frame_info"}

const RpPrimopRow rp_control_primops[] = {
    FRAME("prompt", lower_handler, prompt),
    FRAME("catch", lower_handler, catch),
    FRAME("catch_traced", lower_handler, catch_traced),
    FRAME("catch_to_rethrow", lower_handler, clean_up),
    FRAME("counted_prompt", lower_merging_handler, prompt),
    FRAME("with_mark", lower_merging_handler, mark),
    ROW("keep_alive", lower_keep_alive, 0),
    ROW("mask", lower_mask, RP_MASKED),
    ROW("mask_uninterruptible", lower_mask, RP_MASKED_UNINTERRUPTIBLE),
    ROW("unmask", lower_mask, RP_UNMASKED),
    ROW("new_prompt_tag", lower_new_prompt_tag, 0),
    ROW("new_opaque_prompt_tag", lower_new_prompt_tag, true),
    ROW("lookup_mark_above", lower_lookup_mark_above, 0),
    ROW("reset", lower_reset, RP_RESET_PROMPT),
    ROW("typed_reset", lower_reset, RP_RESET_PROMPT),
    ROW("abort", lower_abort, RP_TAGGED_PROMPT),
    ROW("abort_to_reset", lower_abort, RP_RESET_PROMPT),
    ROW("prompt_is_open", lower_is_open, RP_TAGGED_PROMPT),
    ROW("reset_is_open", lower_is_open, RP_RESET_PROMPT),
    {},
};
// clang-format on

// ---- The whole primop

// Lowers the body of `expr` as a unit and sets `*stack_words` to its stack usage. The unit checks
// the stack only if that usage exceeds RP_HEADROOM_WORDS.
static RpTarget lower_body_unit(RpLowerer *lowerer, const RpExpr *expr, uint32_t *stack_words) {
  RpTarget target =
      rp_new_target(lowerer, rp_plan_layout(lowerer, expr->vars, expr->live, RP_SAVE_IN_REGISTERS));
  if (target.block->parameter_count > RP_MAX_UNIT_PARAMETERS)
    rp_declare_entry(lowerer, target.block, RP_ENTRY_DIRECT, nullptr);
  rp_begin_unit(lowerer, &target, expr->position);
  rp_lower_expr(lowerer, expr->body);
  *stack_words = lowerer->unit->usage.stack_words;
  bool needs_check = *stack_words > RP_HEADROOM_WORDS;
  rp_begin_checks(lowerer);
  if (needs_check)
    rp_check_limits(lowerer, &target, *stack_words, false);
  target.usage = rp_end_unit(lowerer);
  target.usage.allocates = true;
  if (needs_check)
    target.usage.stack_words = 0;
  return target;
}

void rp_lower_control_primop(RpLowerer *lowerer, const RpExpr *expr, const RpTarget *next) {
  uint32_t stack_words;
  RpTarget body_target = lower_body_unit(lowerer, expr, &stack_words);
  RpOperation operation = rp_begin_operation(lowerer, expr);
  RP_FOR_EACH(continuation, expr->vars) {
    rp_define_variable(lowerer, continuation, &rp_undefined_operand);
  }
  operation.body_target = &body_target;
  operation.body_registers =
      rp_get_values(lowerer, rp_make_atoms(lowerer->module, body_target.layout.registers));
  uint32_t frame_words = rp_prepare_return(lowerer, next);
  rp_profile_control(lowerer, expr);
  bool is_counted = operation.row->is_counted && lowerer->module->profiled;
  (is_counted ? lower_slow_path : operation.row->lower)(&operation);
  rp_use_target(lowerer, &body_target, frame_words + operation.pushed_words);
  if (body_target.info)
    rp_add_resume_entry(lowerer, &body_target, expr->position, stack_words);
}
