#include "stg/lower/unit.h"

#include "stg/lower/data.h"
#include "stg/lower/objects.h"
#include "stg/lower/references.h"

RpBlock *rp_new_block_for_vars(RpLowerer *lowerer, RpVars vars) {
  RpMachineType *types = RP_NEW(lowerer->arena, RpMachineType, vars.count);
  for (uint32_t i = 0; i < vars.count; i++)
    types[i] = rp_get_rep_type(vars.items[i]->rep);
  RpBlock *block = rp_new_block(lowerer->builder, RP_FREQUENCY_NORMAL);
  rp_set_parameters(lowerer->builder, block, types, vars.count);
  return block;
}

RpTarget rp_new_target(RpLowerer *lowerer, RpLayout layout) {
  RpBlock *block = rp_new_block_for_vars(lowerer, layout.registers);
  block->is_closed = true;
  return (RpTarget){.block = block, .node = rp_new_reference_node(lowerer), .layout = layout};
}

void rp_declare_entry(RpLowerer *lowerer, RpBlock *block, RpEntryKind kind, RpLabel *label) {
  block->entry = kind;
  block->is_closed = true;
  block->label = label ? label : rp_new_label(lowerer->machine, nullptr, RP_LINK_PRIVATE);
  block->label->block = block;
}

RpLabel *rp_get_target_info(RpLowerer *lowerer, RpTarget *target) {
  if (!target->info)
    target->info = rp_new_label(lowerer->machine, nullptr, RP_LINK_PRIVATE);
  return target->info;
}

void rp_begin_unit(RpLowerer *lowerer, const RpTarget *target, RpPosition position) {
  RpCodeUnit *unit = RP_NEW(lowerer->arena, RpCodeUnit, 1);
  *unit = (RpCodeUnit){.position = position,
                       .node = target->node,
                       .head = target->block,
                       .body = rp_new_block(lowerer->builder, RP_FREQUENCY_NORMAL),
                       .outer = lowerer->unit,
                       .outer_builder = *lowerer->builder,
                       .location_checkpoint = rp_checkpoint_locations(lowerer)};
  lowerer->unit = unit;
  lowerer->builder->position = &unit->position;
  rp_enter_block(lowerer->builder, unit->body);
  rp_bind_unit_parameters(lowerer, &target->layout, target->block->parameters);
  unit->usage.stack_words = unit->frame_words;
}

void rp_begin_checks(RpLowerer *lowerer) {
  lowerer->builder->position = &lowerer->unit->position;
  rp_enter_block(lowerer->builder, lowerer->unit->head);
}

RpResourceUsage rp_end_unit(RpLowerer *lowerer) {
  RpCodeUnit *unit = lowerer->unit;
  if (!lowerer->builder->block)
    rp_begin_checks(lowerer);
  rp_build_jump(lowerer->builder, unit->body, nullptr);
  rp_restore_locations(lowerer, unit->location_checkpoint);
  lowerer->unit = unit->outer;
  *lowerer->builder = unit->outer_builder;
  return unit->usage;
}

// ---- Safepoints

bool rp_check_limits(RpLowerer *lowerer, RpTarget *target, uint32_t stack_words, bool may_loop) {
  RpBuilder *builder = lowerer->builder;
  bool checks_heap = lowerer->unit->usage.allocates || (may_loop && !stack_words);
  if (!checks_heap && !stack_words)
    return false;
  RpBlock *poll = rp_new_block(builder, RP_FREQUENCY_RARE);
  if (checks_heap)
    rp_require_heap(builder, poll);
  if (stack_words)
    rp_require_stack(builder,
                     rp_build_offset(builder, &rp_sp_operand, -RP_WORD_BYTES * stack_words), poll);
  RpBlock *current_block = builder->block;
  rp_enter_block(builder, poll);
  rp_build_trampoline_call(lowerer, "rp_poll", target, target->block->parameters);
  rp_enter_block(builder, current_block);
  return true;
}

void rp_build_trampoline_call(RpLowerer *lowerer, const char *name, RpTarget *target,
                              RpValue *const *registers) {
  RpBuilder *builder = lowerer->builder;
  RP_STORE_CAP(builder, trampoline_target,
               rp_make_address(builder, rp_get_target_info(lowerer, target), 0));
  rp_jump_to_runtime(builder, name, registers, target->block->parameter_count);
}

void rp_add_target_info(RpLowerer *lowerer, RpTarget *target, RpPosition position, RpBlock *code,
                        uint32_t stack_words) {
  uint32_t frame_words = rp_get_frame_layout_words(&target->layout);
  RpVars words = rp_vars_new(lowerer->module, target->layout.slots.count);
  for (uint32_t i = 0; i < words.count; i++)
    words.items[i] = target->layout.slots.items[words.count - 1 - i];
  rp_add_info(lowerer, (RpInfoPlan){.label = rp_get_target_info(lowerer, target),
                                    .code = code,
                                    .kind = frame_words ? RP_FRAME : RP_BLOCK,
                                    .position = position,
                                    .words = words,
                                    .reps = rp_format_layout_reps(lowerer, &target->layout,
                                                                  code->entry == RP_ENTRY_RETURN),
                                    .size_words = MAX(frame_words, 1),
                                    .stack_words = stack_words,
                                    .node = target->node,
                                    .builds_no_objects = code == target->block &&
                                                         !lowerer->unit->usage.builds_objects});
}

void rp_add_resume_entry(RpLowerer *lowerer, RpTarget *target, RpPosition position,
                         uint32_t stack_words) {
  RpBuilder builder = *lowerer->builder;
  RpBlock *entry = rp_new_block_for_vars(lowerer, target->layout.registers);
  entry->frequency = RP_FREQUENCY_RARE;
  rp_declare_entry(lowerer, entry, RP_ENTRY_RESUME, nullptr);
  rp_enter_block(&builder, entry);
  rp_build_jump(&builder, target->block, entry->parameters);
  rp_add_target_info(lowerer, target, position, entry, stack_words);
}

// ---- Jumps between units

void rp_use_target(RpLowerer *lowerer, const RpTarget *target, uint32_t below_words) {
  RpResourceUsage *usage = &lowerer->unit->usage;
  usage->allocates |= target->usage.allocates;
  usage->builds_objects |= target->usage.builds_objects;
  usage->calls |= target->usage.calls;
  usage->stack_words = MAX(usage->stack_words, below_words + target->usage.stack_words);
  rp_add_reference(lowerer, lowerer->unit->node, target->node);
}

void rp_jump_to_target(RpLowerer *lowerer, const RpTarget *target, RpAtoms args) {
  RpValue **registers = rp_emit_argument_moves(lowerer, &target->layout, args);
  rp_use_target(lowerer, target, 0);
  rp_build_jump(lowerer->builder, target->block, registers);
}
