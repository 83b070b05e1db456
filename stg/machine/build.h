// Building machine IR. Constants are folded, and operations are simplified as they are added.
#pragma once

#include "stg/machine/machine.h"

typedef struct RpBuilder {
  RpMachineModule *module;
  RpProcedure *procedure;
  RpBlock *block;             // the block that instructions are appended to
  const RpPosition *position; // the position of new instructions
  // Allocation only increments this offset. The heap pointer is updated where control leaves the
  // procedure or merges.
  int32_t heap_offset;
} RpBuilder;

extern RpValue rp_cap_operand, rp_sp_operand, rp_hp_operand, rp_undefined_operand;

// ---- Blocks

// Creates a procedure, and sets `builder->procedure` to it.
void rp_begin_procedure(RpBuilder *builder, uint32_t group, RpPosition position);
// Removes the procedure's unreachable blocks and unused values, and orders its blocks.
void rp_finish_procedure(RpBuilder *builder);
// jump_threading.c. Requires the predecessors and use counts, and invalidates both.
void rp_thread_jumps(RpBuilder *builder);
RpBlock *rp_new_block(RpBuilder *builder, RpFrequency frequency);
// Creates the parameters of `block`, one for each of `types`.
void rp_set_parameters(RpBuilder *builder, RpBlock *block, const RpMachineType *types,
                       uint32_t count);
// Returns a new block with one parameter of `type`, or with none if `type` is RP_TYPE_VOID.
RpBlock *rp_new_merge_block(RpBuilder *builder, RpMachineType type);
// Makes `block` the current block. Returns its first parameter, or NULL.
RpValue *rp_enter_block(RpBuilder *builder, RpBlock *block);

// ---- Operands

RpValue *rp_make_constant(RpBuilder *builder, uint64_t word);
RpValue *rp_make_typed_constant(RpBuilder *builder, RpMachineType type, uint64_t bits);
RpValue *rp_make_address(RpBuilder *builder, RpLabel *label, int64_t offset);
// Returns the address of the runtime symbol `name`.
RpValue *rp_make_runtime_address(RpBuilder *builder, const char *name);
// Returns the address of a copy of `text`, or the constant 0 if `text` is NULL.
RpValue *rp_make_string(RpBuilder *builder, const char *text);

static inline bool rp_is_constant(const RpValue *value) {
  return value->opcode == RP_OP_CONSTANT && value->type == RP_TYPE_WORD;
}

// The values of sp and hp depend on the instruction that reads them.
static inline bool rp_is_sp_or_hp(const RpValue *value) {
  return value->opcode == RP_OP_SP || value->opcode == RP_OP_HP;
}

// ---- Pure operations: arithmetic.c

RpValue *rp_build_binary(RpBuilder *builder, RpOpcode opcode, RpValue *left, RpValue *right);
RpValue *rp_build_with_constant(RpBuilder *builder, RpOpcode opcode, RpValue *left, uint64_t right);
RpValue *rp_build_offset(RpBuilder *builder, RpValue *base, int64_t offset);
RpValue *rp_build_unary(RpBuilder *builder, RpOpcode opcode, RpMachineType type, RpValue *operand);
RpValue *rp_build_extend(RpBuilder *builder, RpAccess access, RpValue *operand);
// Whether `value` is known to fit in a signed 33-bit integer.
bool rp_is_narrow(const RpValue *value);
// The instruction's result is 1 or 0.
RpValue *rp_build_compare(RpBuilder *builder, RpCondition condition, RpValue *left, RpValue *right);
RpValue *rp_compare_constant(RpBuilder *builder, RpCondition condition, RpValue *left,
                             uint64_t right);

// division.c. Returns NULL if a division instruction must be used.
RpValue *rp_divide_by_constant(RpBuilder *builder, RpValue *dividend, uint64_t divisor,
                               bool is_signed);

// ---- Memory and calls

// Appends an instruction without simplifying it.
RpValue *rp_add_instruction(RpBuilder *builder, RpOpcode opcode, RpMachineType type,
                            RpValue *const *operands, uint32_t operand_count);

RpValue *rp_build_load(RpBuilder *builder, RpAccess access, RpValue *base, int64_t offset);
RpValue *rp_build_store(RpBuilder *builder, RpAccess access, RpValue *base, int64_t offset,
                        RpValue *value);
// These two access the word at base + index + offset. `index` may be NULL.
RpValue *rp_build_indexed_load(RpBuilder *builder, RpValue *base, RpValue *index, int64_t offset);
void rp_build_indexed_store(RpBuilder *builder, RpValue *base, RpValue *index, int64_t offset,
                            RpValue *value);
void rp_build_add_to_memory(RpBuilder *builder, RpValue *base, int64_t offset, RpValue *value);
void rp_build_set_sp(RpBuilder *builder, RpValue *base, int64_t offset);
void rp_build_set_hp(RpBuilder *builder, RpValue *base, int64_t offset);

// Allocates `size_words` words. Returns their offset in bytes from rp_hp_operand.
int32_t rp_reserve_heap(RpBuilder *builder, size_t size_words);
// Adds the pending `heap_offset` to the heap pointer, so that rp_hp_operand is up to date.
void rp_flush_heap_offset(RpBuilder *builder);

RpValue *rp_build_call(RpBuilder *builder, RpMachineType result, RpValue *function,
                       RpValue *const *arguments, uint32_t count);

#define RP_VALUES(...)                                                                             \
  (RpValue *[]){__VA_ARGS__}, (uint32_t)(sizeof((RpValue *[]){__VA_ARGS__}) / sizeof(RpValue *))
#define RP_CALL_RUNTIME(builder, result, name, ...)                                                \
  rp_build_call(builder, result, rp_make_runtime_address(builder, name), RP_VALUES(__VA_ARGS__))

// ---- Terminators. Each sets `builder->block` to NULL, unless its comment says otherwise.

// `arguments` has one value for each parameter of `target`.
void rp_build_jump(RpBuilder *builder, RpBlock *target, RpValue *const *arguments);
// Jumps to `target`, which must come from rp_new_merge_block.
void rp_build_merge(RpBuilder *builder, RpBlock *target, RpValue *value);

// Returns a new block that is entered if `word` is non-zero. The builder continues in a new block
// for the zero case.
RpBlock *rp_branch_if(RpBuilder *builder, RpValue *word, RpFrequency frequency);
// Like rp_branch_if, but the returned block is entered if `word` is zero.
RpBlock *rp_branch_unless(RpBuilder *builder, RpValue *word, RpFrequency frequency);

// Returns a new block for each of `cases`, followed by the default block.
RpBlock **rp_build_switch(RpBuilder *builder, RpValue *word, const uint64_t *cases, uint32_t count);

void rp_build_tail_call(RpBuilder *builder, RpValue *code, bool is_direct, RpValue *const *row,
                        uint32_t count);
void rp_build_unreachable(RpBuilder *builder);
