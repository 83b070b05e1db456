// The assignment of values to registers: Note [Register allocation].
#include "reprise/base/capability.h"
#include "stg/backend/x86_64/generator.h"

enum { MAX_HINT_DEPTH = 6 };

// The allocation order. Argument registers come last, so that they stay free for the values that
// are hinted to them.
static const RpRegister word_registers[] = {RP_RAX, RP_RDX, RP_RCX, RP_R10, RP_RBX,
                                            RP_R9,  RP_R8,  RP_RSI, RP_RDI, RP_R15};

static RpRegister find_free_register(RpMachineType type, uint32_t unavailable) {
  if (rp_is_float_type(type)) {
    for (RpRegister reg = RP_XMM15 - 1; reg >= RP_XMM0; reg--)
      if (!(unavailable & rp_get_register_bit(reg)))
        return reg;
    return RP_NO_REGISTER;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(word_registers); i++)
    if (!(unavailable & rp_get_register_bit(word_registers[i])))
      return word_registers[i];
  return RP_NO_REGISTER;
}

static RpRegister get_hint(const RpGenerator *generator, const RpValue *value) {
  const RpValueState *state = rp_get_value_state(generator, value);
  for (int depth = 0; state->successor && depth < MAX_HINT_DEPTH; depth++) {
    state = rp_get_value_state(generator, state->successor);
    if (state->entry_reg != RP_NO_REGISTER)
      return state->entry_reg;
  }
  return state->hint;
}

RpRegister rp_choose_register(const RpGenerator *generator, const RpValue *value,
                              uint32_t unavailable) {
  RpRegister hint = get_hint(generator, value);
  bool is_hint_usable = hint != RP_NO_REGISTER && rp_is_xmm(hint) == rp_is_float_type(value->type);
  return is_hint_usable && !(unavailable & rp_get_register_bit(hint))
             ? hint
             : find_free_register(value->type, unavailable);
}

RpLocation rp_get_spill_slot(RpGenerator *generator, const RpValue *value) {
  RpValueState *state = rp_get_value_state(generator, value);
  if (!state->slot)
    state->slot = ++generator->blocks[value->block->unit->id].slot_count;
  g_assert(state->slot <=
           RP_SPILL_WORDS); // by Note [Function splitting] and the limit on live variables
  return rp_make_memory_location(
      RP_CAP_REGISTER, (int64_t)(offsetof(RpCap, spills) + (state->slot - 1) * sizeof(RpWord)));
}

RpLocation rp_locate_value(RpGenerator *generator, const RpValue *value) {
  switch (value->opcode) {
  case RP_OP_CONSTANT:
  case RP_OP_ADDRESS:
    return (RpLocation){.kind = RP_IMMEDIATE, .offset = value->offset, .label = value->label};
  case RP_OP_UNDEFINED:
    return (RpLocation){.kind = RP_NO_LOCATION};
  case RP_OP_CAP ... RP_OP_HP:
    return rp_make_register_location((RpRegister)(RP_CAP_REGISTER + (value->opcode - RP_OP_CAP)));
  default:
    RpRegister reg = rp_get_value_state(generator, value)->reg;
    return reg == RP_NO_REGISTER ? rp_get_spill_slot(generator, value)
                                 : rp_make_register_location(reg);
  }
}

bool rp_outlives_instruction(const RpGenerator *generator, const RpValue *value) {
  const RpValueState *state = rp_get_value_state(generator, value);
  return state->block_epoch == generator->block_epoch &&
         state->last_use > generator->instruction_index;
}

static void release_register(RpGenerator *generator, RpRegister reg) {
  RpRegisterFile *registers = &generator->registers;
  if (registers->occupied & rp_get_register_bit(reg))
    rp_get_value_state(generator, registers->values[reg])->reg = RP_NO_REGISTER;
  registers->occupied &= ~rp_get_register_bit(reg);
  registers->spilled &= ~rp_get_register_bit(reg);
}

void rp_assign_register(RpGenerator *generator, const RpValue *value, RpRegister reg) {
  release_register(generator, reg);
  generator->registers.values[reg] = value;
  generator->registers.occupied |= rp_get_register_bit(reg);
  rp_get_value_state(generator, value)->reg = reg;
  generator->locked |= rp_get_register_bit(reg);
}

static void spill_register(RpGenerator *generator, RpRegister reg) {
  const RpValue *value = generator->registers.values[reg];
  if (!(generator->registers.spilled & rp_get_register_bit(reg)))
    rp_write_move(generator->assembly, value->type, rp_get_spill_slot(generator, value),
                  rp_make_register_location(reg));
  release_register(generator, reg);
}

// Spills the unlocked value whose last use is furthest away, and returns its register.
static RpRegister evict_register(RpGenerator *generator, RpMachineType type) {
  RpRegister victim = RP_NO_REGISTER;
  uint64_t best_score = 0;
  RP_FOR_EACH_REGISTER(reg, generator->registers.occupied & ~generator->locked) {
    uint64_t score =
        2 * (uint64_t)rp_get_value_state(generator, generator->registers.values[reg])->last_use +
        (generator->registers.spilled >> reg & 1);
    if (rp_is_xmm(reg) == rp_is_float_type(type) && score >= best_score) {
      victim = reg;
      best_score = score;
    }
  }
  g_assert(victim != RP_NO_REGISTER);
  spill_register(generator, victim);
  return victim;
}

static uint32_t get_unavailable_registers(const RpGenerator *generator) {
  return generator->registers.occupied | generator->locked;
}

RpRegister rp_allocate_temporary(RpGenerator *generator, RpMachineType type) {
  RpRegister reg = find_free_register(type, get_unavailable_registers(generator));
  reg = reg == RP_NO_REGISTER ? evict_register(generator, type) : reg;
  generator->locked |= rp_get_register_bit(reg);
  return reg;
}

static RpRegister allocate_register(RpGenerator *generator, const RpValue *value,
                                    uint32_t unavailable) {
  RpRegister reg = rp_choose_register(generator, value, unavailable);
  reg = reg == RP_NO_REGISTER ? evict_register(generator, value->type) : reg;
  rp_assign_register(generator, value, reg);
  return reg;
}

RpRegister rp_use_register(RpGenerator *generator, const RpValue *value) {
  RpLocation location = rp_locate_value(generator, value);
  RpRegister reg = location.base;
  if (location.kind == RP_IN_MEMORY) {
    reg = allocate_register(generator, value, get_unavailable_registers(generator));
    generator->registers.spilled |= rp_get_register_bit(reg);
  } else if (location.kind != RP_IN_REGISTER) {
    reg = rp_allocate_temporary(generator, value->type);
  }
  rp_write_move(generator->assembly, value->type, rp_make_register_location(reg), location);
  generator->locked |= rp_get_register_bit(reg);
  return reg;
}

static uint32_t find_dying_registers(const RpGenerator *generator) {
  uint32_t dying = 0;
  RP_FOR_EACH_REGISTER(reg, generator->registers.occupied) {
    if (!rp_outlives_instruction(generator, generator->registers.values[reg]))
      dying |= rp_get_register_bit(reg);
  }
  return dying;
}

RpRegister rp_define_result(RpGenerator *generator, const RpValue *result, uint32_t avoided) {
  return allocate_register(
      generator, result,
      (get_unavailable_registers(generator) & ~find_dying_registers(generator)) | avoided);
}

RpRegister rp_define_copy(RpGenerator *generator, const RpValue *result, const RpValue *source,
                          uint32_t avoided) {
  RpLocation location = rp_locate_value(generator, source);
  if (location.kind == RP_IN_REGISTER && source->id &&
      !rp_outlives_instruction(generator, source)) {
    rp_assign_register(generator, result, location.base);
    return location.base;
  }
  generator->locked |= rp_get_location_registers(location);
  RpRegister reg = rp_define_result(generator, result, avoided);
  rp_write_move(generator->assembly, result->type, rp_make_register_location(reg), location);
  return reg;
}

void rp_preserve_registers(RpGenerator *generator, uint32_t clobbered) {
  generator->locked |= clobbered;
  RP_FOR_EACH_REGISTER(reg, generator->registers.occupied & clobbered) {
    const RpValue *value = generator->registers.values[reg];
    if (!rp_outlives_instruction(generator, value))
      continue;
    RpRegister other = find_free_register(value->type, get_unavailable_registers(generator));
    if (other == RP_NO_REGISTER || generator->registers.spilled & rp_get_register_bit(reg)) {
      spill_register(generator, reg);
      continue;
    }
    rp_write_move(generator->assembly, value->type, rp_make_register_location(other),
                  rp_make_register_location(reg));
    release_register(generator, reg);
    rp_assign_register(generator, value, other);
  }
}

void rp_end_instruction(RpGenerator *generator) {
  RP_FOR_EACH_REGISTER(reg, find_dying_registers(generator)) {
    release_register(generator, reg);
  }
  generator->locked = 0;
}

void rp_load_register_file(RpGenerator *generator, const RpRegisterFile *registers) {
  RP_FOR_EACH_REGISTER(reg, generator->registers.occupied) {
    release_register(generator, reg);
  }
  RP_FOR_EACH_REGISTER(reg, registers->occupied) {
    rp_assign_register(generator, registers->values[reg], reg);
  }
  generator->registers.spilled = registers->spilled;
  rp_end_instruction(generator);
}
