// Jump threading: bypasses branches whose outcome is known on the path that leads to them.
//
// Lowering tests tags and merges truth values one primop at a time, and a join point often repeats
// the test that led to it.
#include "stg/machine/build.h"

enum {
  MAX_PATH_BLOCKS = 24,
  MAX_EXPRESSION_DEPTH = 3,
  MAX_TEST_INSTRUCTIONS = 4,
  MAX_SKIPPED_BLOCKS = 16
};

typedef enum Outcome { TAKES_FIRST_TARGET, TAKES_SECOND_TARGET, UNKNOWN_OUTCOME } Outcome;

// If `value` is a parameter of the target of `jump`, returns the corresponding argument, and
// otherwise `value`. `jump` may be NULL.
static RpValue *substitute_argument(const RpValue *jump, RpValue *value) {
  for (uint32_t i = 0; jump && i < jump->operand_count; i++)
    if (jump->block->targets[0]->parameters[i] == value)
      return jump->operands[i];
  return value;
}

static bool is_same_value(const RpValue *jump, RpValue *later, const RpValue *earlier, int depth) {
  later = substitute_argument(jump, later);
  if (later->opcode != earlier->opcode || later->type != earlier->type)
    return false;
  if (later->opcode <= RP_OP_ADDRESS)
    return later->bits == earlier->bits && later->label == earlier->label;
  if (later == earlier)
    return later->id;
  bool is_same = depth && later->opcode > RP_OP_PARAMETER && later->opcode < RP_OP_LOAD &&
                 later->access == earlier->access && later->condition == earlier->condition;
  for (uint32_t i = 0; is_same && i < later->operand_count; i++)
    is_same = is_same_value(jump, later->operands[i], earlier->operands[i], depth - 1);
  return is_same;
}

static Outcome compare_constants(RpBuilder *builder, RpCondition condition, RpValue *left,
                                 RpValue *right) {
  if (!rp_is_constant(left) || !rp_is_constant(right))
    return UNKNOWN_OUTCOME;
  return rp_build_compare(builder, condition, left, right)->bits ? TAKES_FIRST_TARGET
                                                                 : TAKES_SECOND_TARGET;
}

// Returns the outcome of `branch`, given that the condition of the branch `earlier` was `truth`.
static Outcome infer_outcome(RpBuilder *builder, const RpValue *jump, const RpValue *branch,
                             const RpValue *earlier, bool truth) {
  if (!is_same_value(jump, branch->operands[0], earlier->operands[0], MAX_EXPRESSION_DEPTH))
    return UNKNOWN_OUTCOME;
  if (branch->condition == earlier->condition &&
      is_same_value(jump, branch->operands[1], earlier->operands[1], MAX_EXPRESSION_DEPTH))
    return truth ? TAKES_FIRST_TARGET : TAKES_SECOND_TARGET;
  if (earlier->condition != (truth ? RP_IF_EQUAL : RP_IF_NOT_EQUAL))
    return UNKNOWN_OUTCOME;
  return compare_constants(builder, branch->condition, earlier->operands[1], branch->operands[1]);
}

// If `jump` is NULL, `branch` terminates `block`. Otherwise `jump` terminates `block`, and `branch`
// terminates the target of `jump`.
static Outcome find_outcome(RpBuilder *builder, const RpBlock *block, const RpValue *jump,
                            const RpValue *branch) {
  Outcome outcome =
      compare_constants(builder, branch->condition, substitute_argument(jump, branch->operands[0]),
                        branch->operands[1]);
  for (int i = 0; outcome == UNKNOWN_OUTCOME && i < MAX_PATH_BLOCKS && !block->is_closed &&
                  block->predecessor_count == 1;
       i++) {
    const RpBlock *predecessor = block->predecessors[0];
    if (predecessor->last->opcode == RP_OP_BRANCH)
      outcome =
          infer_outcome(builder, jump, branch, predecessor->last, predecessor->targets[0] == block);
    block = predecessor;
  }
  return outcome;
}

// Whether the block has no effect, and defines nothing that another block uses.
static bool is_skippable(const RpBlock *block) {
  int64_t outside_uses = 0;
  int instruction_count = 0;
  for (uint32_t i = 0; i < block->parameter_count; i++)
    outside_uses += block->parameters[i]->use_count;
  RP_FOR_EACH_INSTRUCTION(instruction, block) {
    if (++instruction_count > MAX_TEST_INSTRUCTIONS ||
        (instruction->next && instruction->opcode >= RP_OP_LOAD))
      return false;
    outside_uses += instruction->use_count;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
      outside_uses -= instruction->operands[i]->block == block;
  }
  return !outside_uses && !block->is_closed && !block->is_loop_header;
}

// Replaces the terminator of `block` with a jump to `target` without arguments.
static void redirect_block(RpBlock *block, RpBlock *target) {
  block->last->opcode = RP_OP_JUMP;
  block->last->operand_count = 0;
  block->targets[0] = target;
  block->target_count = 1;
}

// Retargets the jump that ends `block` past its target, if possible. Returns whether it did.
static bool skip_target(RpBuilder *builder, RpBlock *block) {
  RpBlock *skipped = block->targets[0];
  if (!is_skippable(skipped))
    return false;
  Outcome outcome = UNKNOWN_OUTCOME;
  if (skipped->last->opcode == RP_OP_BRANCH)
    outcome = find_outcome(builder, block, block->last, skipped->last);
  else if (skipped->last->opcode == RP_OP_JUMP && !skipped->last->operand_count &&
           !skipped->targets[0]->is_closed)
    outcome = TAKES_FIRST_TARGET;
  if (outcome == UNKNOWN_OUTCOME)
    return false;
  RpBlock *target = skipped->targets[outcome];
  redirect_block(block, target);
  target->predecessor_count++;
  if (skipped->last->opcode == RP_OP_JUMP)
    return true;
  // The targets of a branch have one predecessor each.
  RpBlock *edge = skipped->targets[outcome] = rp_new_block(builder, target->frequency);
  edge->heap_offset = target->heap_offset;
  rp_enter_block(builder, edge);
  rp_build_jump(builder, target, nullptr);
  return true;
}

void rp_thread_jumps(RpBuilder *builder) {
  const GPtrArray *blocks = builder->procedure->blocks;
  for (guint i = 0, count = blocks->len; i < count; i++) {
    RpBlock *block = blocks->pdata[i];
    Outcome outcome = block->last->opcode == RP_OP_BRANCH
                          ? find_outcome(builder, block, nullptr, block->last)
                          : UNKNOWN_OUTCOME;
    if (outcome != UNKNOWN_OUTCOME)
      redirect_block(block, block->targets[outcome]);
    for (int skipped = 0; skipped < MAX_SKIPPED_BLOCKS && block->last->opcode == RP_OP_JUMP &&
                          skip_target(builder, block);)
      skipped++;
  }
}
