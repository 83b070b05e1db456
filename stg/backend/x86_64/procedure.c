// A procedure's blocks, and the edges between them: Note [Register allocation].
#include "stg/backend/x86_64/generator.h"
#include "stg/util/containers.h"

// ---- Edges

void rp_add_move(RpGenerator *generator, RpLocation target, const RpValue *source) {
  RpMove move = {source->type, target, rp_locate_value(generator, source), false};
  g_array_append_val(generator->moves, move);
}

void rp_flush_moves(RpGenerator *generator) {
  rp_write_parallel_moves(generator->assembly, (RpMove *)generator->moves->data,
                          generator->moves->len);
  g_array_set_size(generator->moves, 0);
}

static RpRegisterFile *make_register_file(RpGenerator *generator, const RpBlock *block) {
  return generator->blocks[block->id].registers = RP_NEW(generator->arena, RpRegisterFile, 1);
}

void rp_pass_registers(RpGenerator *generator, const RpBlock *target) {
  *make_register_file(generator, target) = generator->registers;
}

bool rp_is_next_block(const RpGenerator *generator, const RpBlock *target) {
  return target->id == generator->block->id + 1;
}

void rp_write_jump(RpGenerator *generator, const RpBlock *target) {
  generator->falls_through = rp_is_next_block(generator, target);
  if (!generator->falls_through)
    RP_WRITE(generator, "jmp %j", rp_get_label_id(generator, target));
}

static void set_register_value(RpRegisterFile *registers, const RpValue *value, RpRegister reg) {
  registers->values[reg] = value;
  registers->occupied |= rp_get_register_bit(reg);
}

// A parameter keeps its incoming register if that register is free and of the right class. A second
// round allocates the other parameters.
static void assign_parameter_registers(RpGenerator *generator, const RpBlock *block,
                                       RpRegisterFile *registers, const RpLocation *sources) {
  for (int round = 0; round < 2; round++) {
    for (uint32_t i = 0; i < block->parameter_count; i++) {
      const RpValue *parameter = block->parameters[i];
      RpValueState *state = rp_get_value_state(generator, parameter);
      if (!parameter->use_count || state->entry_reg != RP_NO_REGISTER)
        continue;
      RpRegister reg = sources[i].base;
      if (round)
        state->entry_reg = rp_choose_register(generator, parameter, registers->occupied);
      else if (sources[i].kind == RP_IN_REGISTER &&
               (reg < RP_CAP_REGISTER || reg > RP_HP_REGISTER) &&
               rp_is_xmm(reg) == rp_is_float_type(parameter->type) &&
               !(registers->occupied & rp_get_register_bit(reg)))
        state->entry_reg = reg;
      if (state->entry_reg != RP_NO_REGISTER)
        set_register_value(registers, parameter, state->entry_reg);
    }
  }
}

static RpLocation locate_parameter(RpGenerator *generator, const RpValue *parameter) {
  if (!parameter->use_count)
    return (RpLocation){.kind = RP_NO_LOCATION};
  RpRegister reg = rp_get_value_state(generator, parameter)->entry_reg;
  return reg == RP_NO_REGISTER ? rp_get_spill_slot(generator, parameter)
                               : rp_make_register_location(reg);
}

// Returns the incoming location of each parameter of `entry`.
static RpLocation *locate_entry_arguments(RpGenerator *generator, const RpBlock *entry) {
  RpConvention convention = {.kind = entry->entry == RP_ENTRY_DIRECT ? RP_DIRECT_CALL
                                                                     : RP_ORDINARY_CALL};
  RpLocation *entry_locations = RP_NEW(generator->arena, RpLocation, entry->parameter_count);
  for (uint32_t i = 0; i < entry->parameter_count; i++)
    entry_locations[i] = rp_locate_argument(&convention, entry->parameters[i]->type);
  return entry_locations;
}

static void receive_entry_arguments(RpGenerator *generator, const RpBlock *entry) {
  const RpLocation *entry_locations = locate_entry_arguments(generator, entry);
  assign_parameter_registers(generator, entry, make_register_file(generator, entry),
                             entry_locations);
  for (uint32_t i = 0; i < entry->parameter_count; i++) {
    const RpValue *parameter = entry->parameters[i];
    RpMove move = {parameter->type, locate_parameter(generator, parameter), entry_locations[i],
                   false};
    g_array_append_val(generator->moves, move);
  }
  rp_flush_moves(generator);
}

// Fixes the entry register assignment of the target of `jump`, which is the first jump to it.
static void choose_registers(RpGenerator *generator, const RpValue *jump) {
  const RpBlock *target = jump->block->targets[0];
  RpRegisterFile *registers = make_register_file(generator, target);
  for (const RpValueList *item = generator->blocks[target->id].live; item; item = item->next)
    if (rp_get_value_state(generator, item->value)->reg != RP_NO_REGISTER)
      set_register_value(registers, item->value, rp_get_value_state(generator, item->value)->reg);
  if (target->predecessor_count == 1)
    registers->spilled = generator->registers.spilled & registers->occupied;
  RpLocation *sources = RP_NEW(generator->arena, RpLocation, jump->operand_count);
  for (uint32_t i = 0; i < jump->operand_count; i++)
    sources[i] = rp_locate_value(generator, jump->operands[i]);
  assign_parameter_registers(generator, target, registers, sources);
}

// Adds moves that bring each live-in value of `target` to its expected location.
static void add_live_moves(RpGenerator *generator, const RpBlock *target) {
  const RpBlockState *state = &generator->blocks[target->id];
  for (const RpValueList *item = state->live; item; item = item->next) {
    RpRegister expected = RP_NO_REGISTER;
    RP_FOR_EACH_REGISTER(reg, state->registers->occupied) {
      expected = state->registers->values[reg] == item->value ? (RpRegister)reg : expected;
    }
    RpRegister current = rp_get_value_state(generator, item->value)->reg;
    if (expected != RP_NO_REGISTER)
      rp_add_move(generator, rp_make_register_location(expected), item->value);
    else if (current != RP_NO_REGISTER &&
             !(generator->registers.spilled & rp_get_register_bit(current)))
      rp_add_move(generator, rp_get_spill_slot(generator, item->value), item->value);
  }
}

static void write_edge_moves(RpGenerator *generator, const RpValue *jump) {
  const RpBlock *target = jump->block->targets[0];
  const RpLocation *entry_locations =
      target->entry ? locate_entry_arguments(generator, target) : nullptr;
  if (!entry_locations && !generator->blocks[target->id].registers)
    choose_registers(generator, jump);
  if (!entry_locations)
    add_live_moves(generator, target);
  for (uint32_t i = 0; i < jump->operand_count; i++) {
    rp_add_move(generator,
                entry_locations ? entry_locations[i]
                                : locate_parameter(generator, target->parameters[i]),
                jump->operands[i]);
    g_array_index(generator->moves, RpMove, generator->moves->len - 1).is_target_read =
        target->is_loop_header && target->parameters[i]->use_count;
  }
  rp_flush_moves(generator);
}

// ---- Blocks

// Omits a block that contains only a jump, by making its label an alias of `target`.
static void forward_block(RpGenerator *generator, const RpLabel *target, size_t start,
                          const RpLastBranch *branch) {
  g_string_truncate(generator->assembly->text, branch ? branch->text_offset : start);
  RP_WRITE(generator, ".set %j,%a", rp_get_label_id(generator, generator->block), target);
  if (branch) {
    RP_WRITE(generator, "j%s %a", branch->opposite_code, target);
    rp_write_jump(generator, branch->target);
  }
}

static void write_entry(RpGenerator *generator, const RpBlock *block, bool fell_through) {
  if (block->entry)
    rp_declare_symbol(generator->assembly, block->label, "function");
  // Padding on a fall-through path is executed, so its size is limited.
  if (!block->is_cold && block->is_closed && (block->entry || block->is_loop_header))
    RP_WRITE(generator, fell_through ? ".p2align 4,,10" : ".p2align 4");
  if (block->entry)
    RP_WRITE(generator, "%a:", block->label);
  if (!block->entry || block->predecessor_count)
    RP_WRITE(generator, "%j:", rp_get_label_id(generator, block));
}

// Returns the label that the caller must jump to, or NULL. `scratch` is storage for that label.
static const RpLabel *generate_terminator(RpGenerator *generator, const RpValue *terminator,
                                          RpLabel *scratch) {
  switch (terminator->opcode) {
  case RP_OP_JUMP:
    write_edge_moves(generator, terminator);
    *scratch = (RpLabel){.id = rp_get_label_id(generator, terminator->block->targets[0])};
    generator->falls_through = rp_is_next_block(generator, terminator->block->targets[0]);
    return generator->falls_through ? nullptr : scratch;
  case RP_OP_BRANCH:
    rp_generate_branch(generator, terminator);
    return nullptr;
  case RP_OP_SWITCH:
    rp_generate_switch(generator, terminator);
    return nullptr;
  case RP_OP_TAIL_CALL:
    return rp_generate_tail_call(generator, terminator);
  default:
    RP_WRITE(generator, "ud2");
    return nullptr;
  }
}

static void generate_block(RpGenerator *generator, const RpBlock *block) {
  GString *text = generator->assembly->text;
  bool fell_through = generator->falls_through;
  RpLastBranch branch = generator->last_branch;
  generator->falls_through = false;
  generator->last_branch = (RpLastBranch){};
  generator->block = block;
  generator->instruction_index = 0;
  size_t start = text->len;
  write_entry(generator, block, fell_through);
  size_t body_start = text->len;
  rp_find_last_uses(generator);
  if (block->entry) {
    rp_write_position(generator->assembly, block->first->position);
    receive_entry_arguments(generator, block);
  }
  rp_load_register_file(generator, generator->blocks[block->id].registers);
  for (const RpValue *instruction = block->first; instruction->next;
       instruction = instruction->next) {
    generator->instruction_index++;
    if (rp_get_value_state(generator, instruction)->is_folded)
      continue;
    rp_write_position(generator->assembly, instruction->position);
    rp_generate_instruction(generator, instruction);
    rp_end_instruction(generator);
  }
  generator->instruction_index++;
  if (block->last->opcode != RP_OP_JUMP)
    rp_write_position(generator->assembly, block->last->position);
  const RpLabel *target = generate_terminator(generator, block->last, &(RpLabel){});
  // A chain of forwarded blocks cannot be a cycle, since each leads to a loop's check.
  bool can_forward =
      text->len == body_start && !block->entry && (!fell_through || branch.opposite_code);
  if (target && can_forward)
    forward_block(generator, target, start, fell_through ? &branch : nullptr);
  else if (target)
    RP_WRITE(generator, "jmp %a", target);
}

void rp_write_procedure(RpAssembly *assembly, const RpProcedure *procedure) {
  const GPtrArray *blocks = procedure->blocks;
  g_autoptr(RpArena) arena = rp_arena_new();
  RpGenerator generator = {.assembly = assembly,
                           .arena = arena,
                           .procedure = procedure,
                           .values = RP_NEW(arena, RpValueState, procedure->value_count),
                           .blocks = RP_NEW(arena, RpBlockState, blocks->len),
                           .first_label_id = assembly->next_label_id,
                           .moves = rp_arena_array_new(arena, sizeof(RpMove))};
  assembly->next_label_id += blocks->len;
  assembly->position = nullptr;
  for (uint32_t id = 0; id < procedure->value_count; id++)
    generator.values[id].reg = generator.values[id].entry_reg = generator.values[id].hint =
        RP_NO_REGISTER;
  rp_analyse_procedure(&generator);

  rp_write_line(assembly, ".section .text.%d,\"ax\",@progbits", (int64_t)procedure->group);
  if (assembly->options.debug_info)
    rp_write_line(assembly, ".cfi_startproc");
  // Each named entry extends to the next, so that tools attribute all code to a symbol.
  const RpLabel *symbol = nullptr;
  for (guint i = 0; i <= blocks->len; i++) {
    const RpBlock *block = i < blocks->len ? blocks->pdata[i] : nullptr;
    if (!block || (block->entry && block->label->name)) {
      if (symbol)
        rp_write_line(assembly, ".size %a,.-%a", symbol, symbol);
      symbol = block ? block->label : nullptr;
    }
    if (block)
      generate_block(&generator, block);
  }
  if (assembly->options.debug_info)
    rp_write_line(assembly, ".cfi_endproc");
}
