#include "stg/machine/build.h"

#include "reprise/base/word.h"
#include "stg/util/containers.h"

RpValue rp_cap_operand = {.opcode = RP_OP_CAP, .type = RP_TYPE_WORD};
RpValue rp_sp_operand = {.opcode = RP_OP_SP, .type = RP_TYPE_WORD};
RpValue rp_hp_operand = {.opcode = RP_OP_HP, .type = RP_TYPE_WORD};
RpValue rp_undefined_operand = {.opcode = RP_OP_UNDEFINED};

// ---- Blocks

void rp_begin_procedure(RpBuilder *builder, uint32_t group, RpPosition position) {
  RpArena *arena = builder->module->arena;
  builder->procedure = RP_NEW(arena, RpProcedure, 1);
  *builder->procedure = (RpProcedure){rp_arena_list_new(arena), 1, group, position};
  g_ptr_array_add(builder->module->procedures, builder->procedure);
}

RpBlock *rp_new_block(RpBuilder *builder, RpFrequency frequency) {
  RpBlock *block = RP_NEW(builder->module->arena, RpBlock, 1);
  block->frequency = frequency;
  g_ptr_array_add(builder->procedure->blocks, block);
  return block;
}

static RpValue *make_value(RpBuilder *builder, RpOpcode opcode, RpMachineType type) {
  RpValue *value = RP_NEW(builder->module->arena, RpValue, 1);
  value->opcode = opcode;
  value->type = type;
  return value;
}

void rp_set_parameters(RpBuilder *builder, RpBlock *block, const RpMachineType *types,
                       uint32_t count) {
  block->parameters = RP_NEW(builder->module->arena, RpValue *, count);
  block->parameter_count = count;
  for (uint32_t i = 0; i < count; i++) {
    block->parameters[i] = &rp_undefined_operand;
    if (types[i] == RP_TYPE_VOID)
      continue;
    block->parameters[i] = make_value(builder, RP_OP_PARAMETER, types[i]);
    block->parameters[i]->id = builder->procedure->value_count++;
    block->parameters[i]->block = block;
  }
}

RpBlock *rp_new_merge_block(RpBuilder *builder, RpMachineType type) {
  RpBlock *block = rp_new_block(builder, RP_FREQUENCY_NORMAL);
  rp_set_parameters(builder, block, &type, type != RP_TYPE_VOID);
  return block;
}

RpValue *rp_enter_block(RpBuilder *builder, RpBlock *block) {
  builder->block = block;
  builder->heap_offset = block->heap_offset;
  block->has_heap_offset = true;
  return block->parameter_count ? block->parameters[0] : nullptr;
}

// ---- Operands

RpValue *rp_make_typed_constant(RpBuilder *builder, RpMachineType type, uint64_t bits) {
  RpValue *value = make_value(builder, RP_OP_CONSTANT, type);
  value->bits = bits;
  return value;
}

RpValue *rp_make_constant(RpBuilder *builder, uint64_t word) {
  return rp_make_typed_constant(builder, RP_TYPE_WORD, word);
}

RpValue *rp_make_address(RpBuilder *builder, RpLabel *label, int64_t offset) {
  RpValue *value = make_value(builder, label ? RP_OP_ADDRESS : RP_OP_CONSTANT, RP_TYPE_WORD);
  value->label = label;
  value->offset = offset;
  return value;
}

RpValue *rp_make_runtime_address(RpBuilder *builder, const char *name) {
  return rp_make_address(builder, rp_get_label(builder->module, name, RP_LINK_IMPORTED), 0);
}

RpValue *rp_make_string(RpBuilder *builder, const char *text) {
  return rp_make_address(builder, text ? rp_get_string(builder->module, text) : nullptr, 0);
}

// ---- Memory and calls

RpValue *rp_add_instruction(RpBuilder *builder, RpOpcode opcode, RpMachineType type,
                            RpValue *const *operands, uint32_t operand_count) {
  RpBlock *block = builder->block;
  RpValue *value = make_value(builder, opcode, type);
  value->id = builder->procedure->value_count++;
  value->operands = RP_NEW(builder->module->arena, RpValue *, operand_count);
  for (uint32_t i = 0; operands && i < operand_count; i++)
    value->operands[i] = operands[i];
  value->operand_count = operand_count;
  value->position = builder->position;
  value->block = block;
  value->previous = block->last;
  *(block->last ? &block->last->next : &block->first) = value;
  block->last = value;
  return value;
}

// Leaves a margin for small additions, so that a back end can encode any resulting offset.
static bool is_short_offset(int64_t offset) {
  return offset > INT32_MIN / 2 && offset < INT32_MAX / 2;
}

static bool is_stable_sum(const RpValue *value) {
  return value->opcode == RP_OP_ADD && !rp_is_sp_or_hp(value->operands[0]) &&
         !rp_is_sp_or_hp(value->operands[1]);
}

static RpValue *add_indexed_access(RpBuilder *builder, RpOpcode opcode, RpAccess access,
                                   RpValue *base, RpValue *index, int64_t offset, RpValue *stored) {
  RpValue *instruction =
      rp_add_instruction(builder, opcode, stored ? RP_TYPE_VOID : rp_get_access_type(access),
                         (RpValue *[]){base, index, stored}, stored ? 3 : 2);
  instruction->access = access;
  instruction->offset = offset;
  return instruction;
}

// Decomposes `base` into an addressing mode: base + (index << scale) + offset.
static RpValue *add_access(RpBuilder *builder, RpOpcode opcode, RpAccess access, RpValue *base,
                           int64_t offset, RpValue *stored) {
  if (is_stable_sum(base) && rp_is_constant(base->operands[1]) &&
      is_short_offset(base->operands[1]->offset)) {
    offset += base->operands[1]->offset;
    base = base->operands[0];
  }
  RpValue *index = nullptr;
  uint8_t scale = 0;
  if (is_stable_sum(base) && !rp_is_constant(base->operands[1])) {
    index = base->operands[1];
    base = base->operands[0];
    if (index->opcode == RP_OP_SHIFT_LEFT && rp_is_constant(index->operands[1]) &&
        index->operands[1]->bits <= 3) {
      scale = (uint8_t)index->operands[1]->bits;
      index = index->operands[0];
    }
  }
  RpValue *instruction = add_indexed_access(builder, opcode, access, base, index, offset, stored);
  instruction->scale = scale;
  return instruction;
}

RpValue *rp_build_indexed_load(RpBuilder *builder, RpValue *base, RpValue *index, int64_t offset) {
  return add_indexed_access(builder, RP_OP_LOAD, RP_ACCESS_WORD, base, index, offset, nullptr);
}

void rp_build_indexed_store(RpBuilder *builder, RpValue *base, RpValue *index, int64_t offset,
                            RpValue *value) {
  add_indexed_access(builder, RP_OP_STORE, RP_ACCESS_WORD, base, index, offset, value);
}

RpValue *rp_build_load(RpBuilder *builder, RpAccess access, RpValue *base, int64_t offset) {
  return add_access(builder, RP_OP_LOAD, access, base, offset, nullptr);
}

RpValue *rp_build_store(RpBuilder *builder, RpAccess access, RpValue *base, int64_t offset,
                        RpValue *value) {
  return add_access(builder, RP_OP_STORE, access, base, offset, value);
}

void rp_build_add_to_memory(RpBuilder *builder, RpValue *base, int64_t offset, RpValue *value) {
  add_access(builder, RP_OP_ADD_TO_MEMORY, RP_ACCESS_WORD, base, offset, value);
}

void rp_build_set_sp(RpBuilder *builder, RpValue *base, int64_t offset) {
  RpValue *previous = builder->block->last;
  if (base == &rp_sp_operand && previous && previous->opcode == RP_OP_SET_SP)
    previous->offset += offset;
  else if (base != &rp_sp_operand || offset)
    rp_add_instruction(builder, RP_OP_SET_SP, RP_TYPE_VOID, &base, 1)->offset = offset;
}

void rp_build_set_hp(RpBuilder *builder, RpValue *base, int64_t offset) {
  if (base != &rp_hp_operand || offset)
    rp_add_instruction(builder, RP_OP_SET_HP, RP_TYPE_VOID, &base, 1)->offset = offset;
  builder->heap_offset = 0;
}

int32_t rp_reserve_heap(RpBuilder *builder, size_t size_words) {
  int32_t offset = builder->heap_offset;
  builder->heap_offset += (int32_t)(size_words * sizeof(RpWord));
  return offset;
}

void rp_flush_heap_offset(RpBuilder *builder) {
  rp_build_set_hp(builder, &rp_hp_operand, builder->heap_offset);
}

static RpValue *add_call(RpBuilder *builder, RpOpcode opcode, RpMachineType result, RpValue *callee,
                         RpValue *const *arguments, uint32_t count) {
  RpValue *call = rp_add_instruction(builder, opcode, result, nullptr, count + 1);
  call->operands[0] = callee;
  for (uint32_t i = 0; i < count; i++)
    call->operands[i + 1] = arguments[i];
  return call;
}

RpValue *rp_build_call(RpBuilder *builder, RpMachineType result, RpValue *function,
                       RpValue *const *arguments, uint32_t count) {
  return add_call(builder, RP_OP_CALL, result, function, arguments, count);
}

// ---- Terminators

// Returns the targets, for the caller to fill in.
static RpBlock **end_block(RpBuilder *builder, uint32_t target_count) {
  RpBlock *block = g_steal_pointer(&builder->block);
  block->target_count = target_count;
  return block->targets = RP_NEW(builder->module->arena, RpBlock *, target_count);
}

static RpBlock *make_successor(RpBuilder *builder, RpFrequency frequency) {
  RpBlock *block = rp_new_block(builder, frequency);
  block->heap_offset = builder->heap_offset;
  block->has_heap_offset = true;
  return block;
}

// The first jump to a block decides its heap offset.
void rp_build_jump(RpBuilder *builder, RpBlock *target, RpValue *const *arguments) {
  if (!target->has_heap_offset && !target->is_closed)
    target->heap_offset = builder->heap_offset;
  target->has_heap_offset = true;
  rp_build_set_hp(builder, &rp_hp_operand, builder->heap_offset - target->heap_offset);
  rp_add_instruction(builder, RP_OP_JUMP, RP_TYPE_VOID, arguments, target->parameter_count);
  end_block(builder, 1)[0] = target;
}

void rp_build_merge(RpBuilder *builder, RpBlock *target, RpValue *value) {
  rp_build_jump(builder, target, &value);
}

static void build_branch(RpBuilder *builder, RpValue *word, RpBlock *if_true, RpBlock *if_false) {
  if (rp_is_constant(word)) {
    rp_build_jump(builder, word->bits ? if_true : if_false, nullptr);
    return;
  }
  RpValue *test =
      word->opcode == RP_OP_COMPARE ? word : rp_compare_constant(builder, RP_IF_NOT_EQUAL, word, 0);
  if (test->opcode != RP_OP_COMPARE) {
    build_branch(builder, test, if_true, if_false);
    return;
  }
  rp_add_instruction(builder, RP_OP_BRANCH, RP_TYPE_VOID, test->operands, 2)->condition =
      test->condition;
  RpBlock **targets = end_block(builder, 2);
  targets[0] = if_true;
  targets[1] = if_false;
}

static RpBlock *build_side_exit(RpBuilder *builder, RpValue *word, bool taken_if,
                                RpFrequency frequency) {
  RpBlock *taken = make_successor(builder, frequency);
  RpBlock *fall_through = make_successor(builder, RP_FREQUENCY_NORMAL);
  build_branch(builder, word, taken_if ? taken : fall_through, taken_if ? fall_through : taken);
  rp_enter_block(builder, fall_through);
  return taken;
}

RpBlock *rp_branch_if(RpBuilder *builder, RpValue *word, RpFrequency frequency) {
  return build_side_exit(builder, word, true, frequency);
}

RpBlock *rp_branch_unless(RpBuilder *builder, RpValue *word, RpFrequency frequency) {
  return build_side_exit(builder, word, false, frequency);
}

RpBlock **rp_build_switch(RpBuilder *builder, RpValue *word, const uint64_t *cases,
                          uint32_t count) {
  rp_add_instruction(builder, RP_OP_SWITCH, RP_TYPE_VOID, &word, 1)->cases = cases;
  RpBlock **targets = end_block(builder, count + 1);
  for (uint32_t i = 0; i <= count; i++)
    targets[i] = make_successor(builder, RP_FREQUENCY_NORMAL);
  return targets;
}

void rp_build_tail_call(RpBuilder *builder, RpValue *code, bool is_direct, RpValue *const *row,
                        uint32_t count) {
  rp_flush_heap_offset(builder);
  add_call(builder, RP_OP_TAIL_CALL, RP_TYPE_VOID, code, row, count)->is_direct = is_direct;
  end_block(builder, 0);
}

void rp_build_unreachable(RpBuilder *builder) {
  rp_add_instruction(builder, RP_OP_UNREACHABLE, RP_TYPE_VOID, nullptr, 0);
  end_block(builder, 0);
}
