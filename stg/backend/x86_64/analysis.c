// Analyses that precede code generation: operand folding, register hints and liveness.
#include "stg/backend/x86_64/generator.h"

// ---- Folding

enum { MAX_FOLDING_DISTANCE = 8 };

static bool is_sole_use(const RpValue *user, const RpValue *value) {
  return value->id && value->use_count == 1 && value->block == user->block;
}

static bool is_foldable_load(const RpValue *user, const RpValue *load) {
  if (load->opcode != RP_OP_LOAD || !is_sole_use(user, load))
    return false;
  const RpValue *between = load->next;
  for (int i = 0; between != user; i++, between = between->next) {
    bool can_reorder = !rp_has_effect(between) ||
                       (between->opcode == RP_OP_SET_HP && load->operands[0]->opcode != RP_OP_HP);
    if (i == MAX_FOLDING_DISTANCE || !can_reorder)
      return false;
  }
  return true;
}

static bool fold_load(RpGenerator *generator, const RpValue *user, const RpValue *operand) {
  return operand->access >= RP_ACCESS_WORD && is_foldable_load(user, operand) &&
         (rp_get_value_state(generator, operand)->is_folded = true);
}

static RpValue *find_flag_setter(const RpValue *branch) {
  static const RpOpcode opcodes[] = {RP_OP_ADD, RP_OP_SUBTRACT, RP_OP_MULTIPLY};
  RpValue *previous = branch->previous;
  bool matches = branch->condition >= RP_IF_ADD_OVERFLOWS && previous &&
                 previous->opcode == opcodes[branch->condition - RP_IF_ADD_OVERFLOWS] &&
                 previous->operands[0] == branch->operands[0] &&
                 previous->operands[1] == branch->operands[1];
  return matches ? previous : nullptr;
}

bool rp_reuses_flags(const RpGenerator *generator, const RpValue *branch) {
  return branch->opcode == RP_OP_BRANCH && branch->previous &&
         rp_get_value_state(generator, branch->previous)->sets_flags;
}

// Whether comparing the bytes in memory gives the same result as comparing the extended word.
static bool is_narrow_comparison(const RpValue *user) {
  const RpValue *left = user->operands[0];
  const RpValue *right = user->operands[1];
  bool is_signed = user->condition >= RP_IF_LESS && user->condition < RP_IF_BELOW;
  return left->opcode == RP_OP_LOAD && left->access < RP_ACCESS_WORD && !is_signed &&
         right->opcode == RP_OP_CONSTANT &&
         right->bits < (uint64_t)1 << ((8U << rp_get_access_scale(left->access)) - 1);
}

static void fold_into_comparison(RpGenerator *generator, const RpValue *user) {
  const RpValue *left = user->operands[0];
  const RpValue *right = user->operands[1];
  if (user->opcode == RP_OP_BRANCH && find_flag_setter(user))
    rp_get_value_state(generator, user->previous)->sets_flags = true;
  if (user->condition >= RP_IF_ADD_OVERFLOWS || fold_load(generator, user, right) ||
      left->type != RP_TYPE_WORD || fold_load(generator, user, left))
    return;
  if (is_narrow_comparison(user) && is_foldable_load(user, left))
    rp_get_value_state(generator, left)->is_folded = true;
  if (left->opcode == RP_OP_AND && is_sole_use(user, left) && user->condition <= RP_IF_NOT_EQUAL &&
      right->opcode == RP_OP_CONSTANT && !right->bits &&
      left->operands[1]->opcode == RP_OP_CONSTANT)
    rp_get_value_state(generator, left)->is_folded = true;
}

// Folds a load or an addition into the instruction that sets sp or hp.
static void fold_into_pinned(RpGenerator *generator, const RpValue *user) {
  const RpValue *value = user->operands[0];
  RpOpcode pinned = user->opcode == RP_OP_SET_SP ? RP_OP_SP : RP_OP_HP;
  if (!fold_load(generator, user, value) && value == user->previous && is_sole_use(user, value) &&
      (value->opcode == RP_OP_ADD || value->opcode == RP_OP_SUBTRACT) &&
      value->operands[0]->opcode == pinned)
    rp_get_value_state(generator, value)->is_folded = true;
}

static void fold_operands(RpGenerator *generator, const RpValue *user) {
  switch (user->opcode) {
  case RP_OP_DIVIDE:
    if (user->type == RP_TYPE_WORD)
      break;
    [[fallthrough]];
  case RP_OP_ADD ... RP_OP_MULTIPLY:
  case RP_OP_AND ... RP_OP_XOR:
    fold_load(generator, user, user->operands[1]);
    break;
  case RP_OP_COMPARE:
  case RP_OP_BRANCH:
    fold_into_comparison(generator, user);
    break;
  case RP_OP_SET_SP:
  case RP_OP_SET_HP:
    fold_into_pinned(generator, user);
    break;
  case RP_OP_TAIL_CALL:
    if (user->operands[0]->opcode == RP_OP_LOAD && user->operands[0]->operands[0]->id &&
        !user->operands[0]->operands[1])
      fold_load(generator, user, user->operands[0]);
    break;
  default:
    break;
  }
}

// ---- Hints. Blocks are visited in order of likelihood, so the first hint takes priority.

static void add_hint(RpGenerator *generator, const RpValue *value, RpRegister hint,
                     const RpValue *successor) {
  RpValueState *state = rp_get_value_state(generator, value);
  if (value->id && state->hint == RP_NO_REGISTER && !state->successor) {
    state->hint = hint;
    state->successor = successor;
  }
}

static void add_hints(RpGenerator *generator, const RpValue *user) {
  if (user->opcode == RP_OP_JUMP) {
    for (uint32_t i = 0; i < user->operand_count; i++)
      add_hint(generator, user->operands[i], RP_NO_REGISTER,
               user->block->targets[0]->parameters[i]);
  } else if (user->opcode == RP_OP_CALL || user->opcode == RP_OP_TAIL_CALL) {
    RpConvention convention = {.kind = user->opcode == RP_OP_CALL ? RP_C_CALL
                                       : user->is_direct          ? RP_DIRECT_CALL
                                                                  : RP_ORDINARY_CALL};
    for (uint32_t i = 1; i < user->operand_count; i++) {
      RpLocation location = rp_locate_argument(&convention, user->operands[i]->type);
      if (location.kind == RP_IN_REGISTER && !user->block->is_cold)
        add_hint(generator, user->operands[i], location.base, nullptr);
    }
  } else if (user->opcode < RP_OP_LOAD && user->operands[0]->use_count == 1) {
    add_hint(generator, user->operands[0], RP_NO_REGISTER, user);
  }
}

// ---- Liveness

typedef void UseVisitor(RpGenerator *generator, const RpValue *value, void *context);

static void visit_uses(RpGenerator *generator, const RpValue *user, UseVisitor *visit,
                       void *context) {
  for (uint32_t i = 0; i < user->operand_count && !rp_reuses_flags(generator, user); i++) {
    const RpValue *operand = user->operands[i];
    if (operand && rp_get_value_state(generator, operand)->is_folded)
      visit_uses(generator, operand, visit, context);
    else if (operand && operand->id)
      visit(generator, operand, context);
  }
}

static void prepend_value(RpGenerator *generator, RpValueList **list, const RpValue *value) {
  RpValueList *item = RP_NEW(generator->arena, RpValueList, 1);
  *item = (RpValueList){value, *list};
  *list = item;
}

typedef struct UseTable {
  const RpValue *user;
  RpValueList **users; // by value id: its users in other blocks
  GPtrArray *used;     // the values with a non-empty `users` list
} UseTable;

static void record_use(RpGenerator *generator, const RpValue *value, void *context) {
  UseTable *uses = context;
  if (value->block == uses->user->block)
    return;
  if (!uses->users[value->id])
    g_ptr_array_add(uses->used, (void *)value);
  prepend_value(generator, &uses->users[value->id], uses->user);
}

// A value is live on every path from its definition to a use.
static void mark_live(RpGenerator *generator, const RpValue *value, GPtrArray *pending) {
  while (pending->len) {
    const RpBlock *block = g_ptr_array_steal_index_fast(pending, pending->len - 1);
    RpBlockState *state = &generator->blocks[block->id];
    if (block == value->block || (state->live && state->live->value == value))
      continue;
    prepend_value(generator, &state->live, value);
    for (uint32_t i = 0; i < block->predecessor_count; i++)
      g_ptr_array_add(pending, block->predecessors[i]);
  }
}

void rp_analyse_procedure(RpGenerator *generator) {
  const GPtrArray *blocks = generator->procedure->blocks;
  g_autoptr(GPtrArray) used = g_ptr_array_new();
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  UseTable uses = {.users =
                       RP_NEW(generator->arena, RpValueList *, generator->procedure->value_count),
                   .used = used};
  for (guint i = 0; i < blocks->len; i++) {
    const RpBlock *block = blocks->pdata[i];
    for (uses.user = block->last; uses.user; uses.user = uses.user->previous) {
      if (rp_get_value_state(generator, uses.user)->is_folded)
        continue;
      fold_operands(generator, uses.user);
      add_hints(generator, uses.user);
      visit_uses(generator, uses.user, record_use, &uses);
    }
  }
  for (guint i = 0; i < used->len; i++) {
    const RpValue *value = used->pdata[i];
    for (const RpValueList *user = uses.users[value->id]; user; user = user->next)
      g_ptr_array_add(pending, user->value->block);
    mark_live(generator, value, pending);
  }
}

static void set_last_use(RpGenerator *generator, const RpValue *value, void *index) {
  RpValueState *state = rp_get_value_state(generator, value);
  if (state->block_epoch != generator->block_epoch)
    state->last_use = *(const uint32_t *)index;
  state->block_epoch = generator->block_epoch;
}

void rp_find_last_uses(RpGenerator *generator) {
  const RpBlock *block = generator->block;
  generator->block_epoch++;
  uint32_t index = UINT32_MAX;
  for (uint32_t i = 0; i < block->target_count; i++)
    for (RpValueList *item = generator->blocks[block->targets[i]->id].live; item; item = item->next)
      set_last_use(generator, item->value, &index);
  index = 0;
  RP_FOR_EACH_INSTRUCTION(instruction, block) {
    index++;
  }
  for (const RpValue *user = block->last; user; user = user->previous, index--)
    if (!rp_get_value_state(generator, user)->is_folded)
      visit_uses(generator, user, set_last_use, &index);
}
