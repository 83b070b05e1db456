// Orders a procedure's blocks, and drops what is unreachable or unused.
//
// Note [Block order]
// ~~~~~~~~~~~~~~~~~~
// Blocks are laid out in traces: each block is followed by its most likely target that is not yet
// laid out, so the likely path takes no jump. Rare targets and rare entries come after all other
// blocks.
#include "stg/machine/build.h"

typedef struct BlockLayout {
  GPtrArray *order;
  GPtrArray *pending; // a stack
  GPtrArray *rare;    // a queue
  bool is_cold;
} BlockLayout;

static bool is_laid_out(const RpBlock *block) {
  return block->unit;
}

// The targets of a branch or switch have one predecessor, so a pending block's unit is known.
static void lay_out_trace(BlockLayout *layout, RpBlock *block, RpBlock *unit) {
  while (block && !is_laid_out(block)) {
    unit = block->unit = block->is_closed ? block : unit;
    block->is_cold = layout->is_cold;
    block->id = layout->order->len;
    g_ptr_array_add(layout->order, block);
    RpBlock *next = nullptr;
    for (uint32_t i = 0; i < block->target_count; i++)
      if (!next || block->targets[i]->frequency < next->frequency)
        next = block->targets[i];
    for (uint32_t i = block->target_count; i-- > 0;) {
      RpBlock *target = block->targets[i];
      if (target == next)
        continue;
      GPtrArray *list = target->frequency == RP_FREQUENCY_RARE ? layout->rare : layout->pending;
      g_ptr_array_add(list, target);
      g_ptr_array_add(list, unit);
    }
    block = next;
  }
}

static void lay_out_from(BlockLayout *layout, RpBlock *block, RpBlock *unit) {
  lay_out_trace(layout, block, unit);
  while (layout->pending->len) {
    unit = g_ptr_array_steal_index(layout->pending, layout->pending->len - 1);
    lay_out_trace(layout, g_ptr_array_steal_index(layout->pending, layout->pending->len - 1), unit);
  }
}

static void order_blocks(RpProcedure *procedure) {
  g_autoptr(GPtrArray) all_blocks = g_ptr_array_copy(procedure->blocks, nullptr, nullptr);
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  g_autoptr(GPtrArray) rare = g_ptr_array_new();
  g_ptr_array_set_size(procedure->blocks, 0);
  BlockLayout layout = {procedure->blocks, pending, rare, false};
  guint rare_index = 0;
  for (RpFrequency frequency = RP_FREQUENCY_NORMAL; frequency <= RP_FREQUENCY_RARE; frequency++) {
    layout.is_cold = frequency == RP_FREQUENCY_RARE;
    for (guint i = 0; i < all_blocks->len; i++) {
      RpBlock *block = all_blocks->pdata[i];
      if (block->entry && block->frequency == frequency)
        lay_out_from(&layout, block, block);
    }
  }
  for (; rare_index < rare->len; rare_index += 2)
    lay_out_from(&layout, rare->pdata[rare_index], rare->pdata[rare_index + 1]);
}

static void link_predecessors(RpArena *arena, const GPtrArray *blocks) {
  for (guint i = 0; i < blocks->len; i++) {
    const RpBlock *block = blocks->pdata[i];
    for (uint32_t j = 0; j < block->target_count; j++)
      block->targets[j]->predecessor_count++;
  }
  for (guint i = 0; i < blocks->len; i++) {
    RpBlock *block = blocks->pdata[i];
    block->predecessors = RP_NEW(arena, RpBlock *, block->predecessor_count);
    block->predecessor_count = 0;
  }
  for (guint i = 0; i < blocks->len; i++) {
    RpBlock *block = blocks->pdata[i];
    for (uint32_t j = 0; j < block->target_count; j++)
      block->targets[j]->predecessors[block->targets[j]->predecessor_count++] = block;
  }
}

static void count_uses(const RpValue *instruction, int delta) {
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i] && instruction->operands[i]->id)
      instruction->operands[i]->use_count += delta;
}

// A definition precedes its uses, so one backward pass finds all unused values.
static void remove_unused_values(const GPtrArray *blocks) {
  for (guint i = blocks->len; i-- > 0;) {
    RpBlock *block = blocks->pdata[i];
    for (RpValue *value = block->last; value; value = value->previous) {
      if (value->use_count || rp_has_effect(value))
        continue;
      count_uses(value, -1);
      *(value->previous ? &value->previous->next : &block->first) = value->next;
      value->next->previous = value->previous;
    }
  }
}

static void analyse_blocks(RpBuilder *builder) {
  RpProcedure *procedure = builder->procedure;
  for (guint i = 0; i < procedure->blocks->len; i++) {
    RpBlock *block = procedure->blocks->pdata[i];
    block->unit = nullptr;
    block->predecessor_count = 0;
    for (uint32_t j = 0; j < block->parameter_count; j++)
      if (block->parameters[j]->id)
        block->parameters[j]->use_count = 0;
    RP_FOR_EACH_INSTRUCTION(instruction, block) {
      instruction->use_count = 0;
    }
  }
  order_blocks(procedure);
  link_predecessors(builder->module->arena, procedure->blocks);
  for (guint i = 0; i < procedure->blocks->len; i++)
    RP_FOR_EACH_INSTRUCTION(instruction, (RpBlock *)procedure->blocks->pdata[i]) {
      count_uses(instruction, 1);
    }
  remove_unused_values(procedure->blocks);
}

void rp_finish_procedure(RpBuilder *builder) {
  analyse_blocks(builder);
  rp_thread_jumps(builder);
  analyse_blocks(builder);
}
