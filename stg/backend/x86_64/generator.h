// The state of generating one procedure.
//
// Note [Register allocation]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~
// Instruction selection, register allocation and emission are one pass, in the order of
// Note [Block order]. A live value is in a register or else in its slot of cap->spills. The first
// edge into a block fixes the locations of the block's live-in values, so the likely path has no
// moves; every later edge needs a parallel move. Hints select the register in which a later jump or
// call expects a value.
#pragma once

#include "stg/backend/x86_64/assembly.h"

typedef struct RpValueState {
  RpRegister reg;       // its current register, or RP_NO_REGISTER
  RpRegister entry_reg; // for a parameter, once its block has been reached
  RpRegister hint;
  bool is_folded;           // into the only instruction that uses it
  bool sets_flags;          // for the overflow branch that follows it
  const RpValue *successor; // the parameter or result that should get its register
  uint32_t slot;            // its spill slot index plus 1, or 0
  uint32_t last_use;        // the index of an instruction in the current block; UINT32_MAX if later
  uint32_t block_epoch;     // `last_use` is valid only if this equals the generator's
} RpValueState;

typedef struct RpRegisterFile {
  const RpValue *values[RP_REGISTER_COUNT];
  uint32_t occupied; // a bit for each register that has a value
  uint32_t spilled;  // a bit for each register whose value is also in its spill slot
} RpRegisterFile;

typedef struct RpValueList {
  const RpValue *value;
  struct RpValueList *next;
} RpValueList;

typedef struct RpBlockState {
  RpValueList *live;         // the live-in values, excluding parameters
  RpRegisterFile *registers; // NULL until it has been reached
  uint32_t slot_count;       // spill slots used by the unit that this block begins
} RpBlockState;

// The conditional jump that ended the previous block, which fell through.
typedef struct RpLastBranch {
  size_t text_offset;
  const char *opposite_code; // NULL if there is none
  const RpBlock *target;
} RpLastBranch;

typedef struct RpGenerator {
  RpAssembly *assembly;
  RpArena *arena;
  const RpProcedure *procedure;
  RpValueState *values; // by id
  RpBlockState *blocks; // by id
  uint32_t first_label_id;
  uint32_t block_epoch;
  GArray *moves;

  const RpBlock *block;
  uint32_t instruction_index; // from 1
  RpRegisterFile registers;
  uint32_t locked; // a bit for each register that the current instruction needs
  bool falls_through;
  RpLastBranch last_branch;
} RpGenerator;

#define RP_WRITE(generator, ...) rp_write_line((generator)->assembly, __VA_ARGS__)

// `continue` works in the body.
#define RP_FOR_EACH_REGISTER(reg, mask)                                                            \
  for (uint32_t reg##_rest = (mask), reg; reg##_rest && ((reg) = __builtin_ctz(reg##_rest), true); \
       reg##_rest &= reg##_rest - 1)

static inline RpValueState *rp_get_value_state(const RpGenerator *generator, const RpValue *value) {
  return &generator->values[value->id];
}

static inline uint32_t rp_get_label_id(const RpGenerator *generator, const RpBlock *block) {
  return generator->first_label_id + block->id;
}

static inline uint32_t rp_get_register_bit(RpRegister reg) {
  return 1U << reg;
}

// ---- analysis.c

// Decides what is folded, and finds hints and live values.
void rp_analyse_procedure(RpGenerator *generator);
// Sets `last_use` and `block_epoch` for the values that the current block or its targets use.
void rp_find_last_uses(RpGenerator *generator);
// Whether the instruction before `branch` already sets the flags that `branch` tests.
bool rp_reuses_flags(const RpGenerator *generator, const RpValue *branch);

// ---- registers.c

RpLocation rp_locate_value(RpGenerator *generator, const RpValue *value);
RpLocation rp_get_spill_slot(RpGenerator *generator, const RpValue *value);
// Whether an instruction after the current one uses `value`.
bool rp_outlives_instruction(const RpGenerator *generator, const RpValue *value);
// Returns the best register for `value` that is not in the mask `unavailable`, or RP_NO_REGISTER.
RpRegister rp_choose_register(const RpGenerator *generator, const RpValue *value,
                              uint32_t unavailable);

// These functions lock the register that they return.
RpRegister rp_allocate_temporary(RpGenerator *generator, RpMachineType type);
RpRegister rp_use_register(RpGenerator *generator, const RpValue *value);
// Allocates a register for `result`. It may reuse the register of a value that dies here, unless
// that register is in the mask `avoided`.
RpRegister rp_define_result(RpGenerator *generator, const RpValue *result, uint32_t avoided);
// Like rp_define_result, and initialises the register with `source`.
RpRegister rp_define_copy(RpGenerator *generator, const RpValue *result, const RpValue *source,
                          uint32_t avoided);
// Records that `value` is in `reg`, replacing any previous value.
void rp_assign_register(RpGenerator *generator, const RpValue *value, RpRegister reg);
// Copies or spills each value in the mask `clobbered` that outlives the current instruction, which
// may then overwrite those registers. The registers still hold their values on return.
void rp_preserve_registers(RpGenerator *generator, uint32_t clobbered);
void rp_end_instruction(RpGenerator *generator);
void rp_load_register_file(RpGenerator *generator, const RpRegisterFile *registers);

// ---- instructions.c

void rp_generate_instruction(RpGenerator *generator, const RpValue *instruction);
// Returns `value` as a register, a memory operand or a short immediate.
RpLocation rp_use_operand(RpGenerator *generator, const RpValue *value);
// Returns the memory operand of the load or store `access`.
RpLocation rp_use_address(RpGenerator *generator, const RpValue *access);
uint32_t rp_get_location_registers(RpLocation location);

// ---- conditions.c and calls.c

void rp_generate_compare(RpGenerator *generator, const RpValue *compare);
void rp_generate_branch(RpGenerator *generator, const RpValue *branch);
void rp_generate_switch(RpGenerator *generator, const RpValue *instruction);
void rp_generate_call(RpGenerator *generator, const RpValue *call);
// If the callee is a label, returns that label and leaves the jump to the caller. Otherwise returns
// NULL.
const RpLabel *rp_generate_tail_call(RpGenerator *generator, const RpValue *call);

// The state for assigning locations to consecutive arguments.
typedef struct RpConvention {
  enum { RP_ORDINARY_CALL, RP_DIRECT_CALL, RP_C_CALL } kind;
  uint32_t index;
  uint32_t word_count; // in registers
  uint32_t float_count;
  uint32_t stack_count;
} RpConvention;

RpLocation rp_locate_argument(RpConvention *convention, RpMachineType type);

// ---- procedure.c

void rp_add_move(RpGenerator *generator, RpLocation target, const RpValue *source);
void rp_flush_moves(RpGenerator *generator);
// Makes the current register assignment the entry state of `target`, a successor of the current
// branch or switch.
void rp_pass_registers(RpGenerator *generator, const RpBlock *target);
// Writes nothing if `target` is the next block.
void rp_write_jump(RpGenerator *generator, const RpBlock *target);
bool rp_is_next_block(const RpGenerator *generator, const RpBlock *target);
