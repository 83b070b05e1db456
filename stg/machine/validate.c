// Checks the rules of Note [Machine IR].
#include "stg/machine/machine.h"
#include "stg/util/dominators.h"

typedef struct Validator {
  const RpProcedure *procedure;
  const RpBlock *block;
  const uint32_t *dominators; // by block id + 1; node 0 leads to every closed block
  bool *is_defined;           // by value id
} Validator;

static void require_invariant(const Validator *validator, bool condition, const char *rule) {
  if (!condition)
    g_error("invalid machine IR in %s, block b%u: expected that %s",
            validator->procedure->position.function, validator->block->id, rule);
}

static bool dominates(const Validator *validator, const RpBlock *dominator, const RpBlock *block) {
  uint32_t node = block->id + 1;
  while (node && node != dominator->id + 1)
    node = validator->dominators[node];
  return node;
}

static bool has_type(const RpValue *value, RpMachineType type) {
  return value->type == type || value->opcode == RP_OP_UNDEFINED;
}

static void validate_jump(const Validator *validator, const RpValue *jump) {
  const RpBlock *target = jump->block->targets[0];
  require_invariant(validator, jump->operand_count == target->parameter_count,
                    "a jump has an argument for each parameter");
  for (uint32_t i = 0; i < jump->operand_count; i++)
    require_invariant(validator,
                      !target->parameters[i]->id ||
                          has_type(jump->operands[i], target->parameters[i]->type),
                      "an argument has the type of its parameter");
  require_invariant(validator, target->is_closed || target->unit == jump->block->unit,
                    "a jump leaves its unit only for a closed block");
  require_invariant(validator, target->entry == RP_ENTRY_NONE || target->entry == RP_ENTRY_DIRECT,
                    "only a direct entry is jumped to");
}

static void validate_types(const Validator *validator, const RpValue *instruction) {
  RpValue *const *operands = instruction->operands;
  RpOpcode opcode = instruction->opcode;
  if (opcode <= RP_OP_COMPARE || opcode == RP_OP_BRANCH) {
    bool accepts_floats = opcode <= RP_OP_DIVIDE || opcode >= RP_OP_COMPARE;
    require_invariant(validator,
                      instruction->operand_count == 2 && operands[0]->type == operands[1]->type,
                      "an operation has two operands of one type");
    require_invariant(validator, accepts_floats || operands[0]->type == RP_TYPE_WORD,
                      "an integer operation has words");
  } else if (opcode >= RP_OP_LOAD && opcode <= RP_OP_ADD_TO_MEMORY) {
    require_invariant(validator, has_type(operands[0], RP_TYPE_WORD), "an address is a word");
    require_invariant(validator,
                      opcode == RP_OP_LOAD ||
                          has_type(operands[2], rp_get_access_type(instruction->access)),
                      "a store has a value of its type");
  } else if (opcode == RP_OP_JUMP) {
    validate_jump(validator, instruction);
  } else if (opcode >= RP_OP_SET_SP && opcode != RP_OP_UNREACHABLE) {
    require_invariant(validator, has_type(operands[0], RP_TYPE_WORD),
                      "the first operand is a word");
  }
}

static void validate_instruction(const Validator *validator, const RpValue *instruction) {
  require_invariant(validator, (instruction->opcode >= RP_OP_JUMP) == !instruction->next,
                    "a block ends with its only terminator");
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    const RpValue *operand = instruction->operands[i];
    if (operand && operand->id)
      require_invariant(validator,
                        validator->is_defined[operand->id] &&
                            dominates(validator, operand->block, instruction->block),
                        "a definition dominates its uses, within a unit");
    if (operand && operand->opcode == RP_OP_ADDRESS && operand->label->linkage < RP_LINK_PUBLIC)
      require_invariant(validator, operand->label->block || operand->label->data,
                        "a label is defined");
  }
  validate_types(validator, instruction);
  validator->is_defined[instruction->id] = true;
}

static void validate_block(const Validator *validator) {
  const RpBlock *block = validator->block;
  require_invariant(validator, block->last, "a block is not empty");
  require_invariant(validator, !block->entry || (block->is_closed && block->label),
                    "an entry is closed and has a label");
  uint32_t float_count = 0;
  for (uint32_t i = 0; i < block->parameter_count; i++)
    float_count += rp_is_float_type(block->parameters[i]->type);
  require_invariant(validator,
                    block->entry || !block->is_closed ||
                        MAX(float_count, block->parameter_count - float_count) <=
                            RP_MAX_UNIT_PARAMETERS,
                    "a closed block has at most RP_MAX_UNIT_PARAMETERS parameters of each class");
  for (uint32_t i = 0; i < block->parameter_count; i++)
    validator->is_defined[block->parameters[i]->id] = true;
  RP_FOR_EACH_INSTRUCTION(instruction, block) {
    validate_instruction(validator, instruction);
  }
  for (uint32_t i = 0; block->last->opcode != RP_OP_JUMP && i < block->target_count; i++)
    require_invariant(
        validator, block->targets[i]->predecessor_count == 1 && !block->targets[i]->parameter_count,
        "the target of a branch has one predecessor and no parameters");
}

static void validate_procedure(const RpProcedure *procedure) {
  g_autoptr(RpArena) arena = rp_arena_new();
  g_autoptr(GArray) edges = g_array_new(false, false, sizeof(RpEdge));
  const GPtrArray *blocks = procedure->blocks;
  for (guint i = 0; i < blocks->len; i++) {
    const RpBlock *block = blocks->pdata[i];
    if (block->is_closed)
      g_array_append_vals(edges, &(RpEdge){0, i + 1}, 1);
    for (uint32_t j = 0; j < block->target_count; j++)
      g_array_append_vals(edges, &(RpEdge){i + 1, block->targets[j]->id + 1}, 1);
  }
  Validator validator = {.procedure = procedure,
                         .dominators = rp_compute_dominators(arena, blocks->len + 1,
                                                             (RpEdge *)edges->data, edges->len),
                         .is_defined = RP_NEW(arena, bool, procedure->value_count)};
  for (guint i = 0; i < blocks->len; i++) {
    validator.block = blocks->pdata[i];
    validate_block(&validator);
  }
}

void rp_validate_machine_module(const RpMachineModule *module) {
  for (guint i = 0; i < module->procedures->len; i++)
    validate_procedure(module->procedures->pdata[i]);
}
