// The machine IR: the output of lowering, and the only input of a back end.
//
// Note [Machine IR]
// ~~~~~~~~~~~~~~~~~
// A procedure is the code of one closure, as basic blocks in SSA form with block parameters. It has
// an *entry* wherever the runtime can transfer control to it: at its start, at each return point
// and at each loop. Only a jump passes arguments, so the targets of a branch or switch have one
// predecessor each.
//
// The capability, the stack pointer and the heap pointer are pinned operands, which denote their
// value at the instruction that reads them. Values are never GC roots: lowering stores the live
// values in a frame before any operation that may collect. So a back end is independent of heap
// layouts and the collector.
//
// A *closed* block has no live-in values other than its parameters. With the blocks that it reaches
// before the next closed block, it forms a *unit*, which the C back end prints as one function.
//
// Note [Direct calls]
// ~~~~~~~~~~~~~~~~~~~
// The arguments of an entry or a tail call are the row of Note [Calling convention]. A call of a
// known function is *direct*: it goes to an entry that only generated code uses, so a back end may
// pass more of the row in registers. The function's info table has an ordinary entry.
#pragma once

#include <stdint.h>

#include "stg/ir/ir.h"

typedef struct RpBlock RpBlock;
typedef struct RpValue RpValue;

typedef enum RpMachineType {
  RP_TYPE_VOID,
  RP_TYPE_WORD,
  RP_TYPE_FLOAT,
  RP_TYPE_DOUBLE,
} RpMachineType;

// How a value is stored. A narrow integer is extended to a word when it is loaded.
typedef enum RpAccess {
  RP_ACCESS_INT8,
  RP_ACCESS_UINT8,
  RP_ACCESS_INT16,
  RP_ACCESS_UINT16,
  RP_ACCESS_INT32,
  RP_ACCESS_UINT32,
  RP_ACCESS_WORD,
  RP_ACCESS_FLOAT,
  RP_ACCESS_DOUBLE,
} RpAccess;

// The first six conditions also compare floating-point numbers. Only NOT_EQUAL is true for a NaN.
// clang-format off
#define RP_CONDITIONS(each) \
  each(EQUAL) each(NOT_EQUAL) each(LESS) each(LESS_OR_EQUAL) each(GREATER) each(GREATER_OR_EQUAL) \
  each(BELOW) each(BELOW_OR_EQUAL) each(ABOVE) each(ABOVE_OR_EQUAL) \
  each(ADD_OVERFLOWS) each(SUBTRACT_OVERFLOWS) each(MULTIPLY_OVERFLOWS)

// Integer arithmetic wraps around, including INT64_MIN / -1. A shift uses the low six bits of its
// count. An out-of-range conversion to an integer gives INT64_MIN.
#define RP_OPCODES(each) \
  /* Operands that belong to no block. */ \
  each(CONSTANT) each(ADDRESS) each(UNDEFINED) each(CAP) each(SP) each(HP) \
  each(PARAMETER) \
  /* Pure operations. The first four take any type. */ \
  each(ADD) each(SUBTRACT) each(MULTIPLY) each(DIVIDE) each(REMAINDER) \
  each(DIVIDE_UNSIGNED) each(REMAINDER_UNSIGNED) each(MULTIPLY_HIGH) each(MULTIPLY_HIGH_UNSIGNED) \
  each(AND) each(OR) each(XOR) each(SHIFT_LEFT) each(SHIFT_RIGHT) each(SHIFT_RIGHT_SIGNED) \
  each(ROTATE_RIGHT) each(COMPARE) \
  each(NEGATE) each(ABSOLUTE) each(SQUARE_ROOT) each(EXTEND) each(CONVERT) each(BIT_CAST) \
  each(COUNT_ONES) each(LEADING_ZEROS) each(TRAILING_ZEROS) each(SWAP_BYTES) \
  each(LOAD) \
  /* Effects. */ \
  each(STORE) each(ADD_TO_MEMORY) each(SET_SP) each(SET_HP) each(CALL) \
  /* Terminators. */ \
  each(JUMP) each(BRANCH) each(SWITCH) each(TAIL_CALL) each(UNREACHABLE)
// clang-format on

#define RP_DECLARE_CONDITION(name) RP_IF_##name,
typedef enum RpCondition { RP_CONDITIONS(RP_DECLARE_CONDITION) } RpCondition;
#define RP_DECLARE_OPCODE(name) RP_OP_##name,
typedef enum RpOpcode { RP_OPCODES(RP_DECLARE_OPCODE) } RpOpcode;

typedef enum RpLinkage {
  RP_LINK_PRIVATE, // defined here, for this module
  RP_LINK_EXPORTED,
  RP_LINK_PUBLIC,   // exported even from a shared library
  RP_LINK_IMPORTED, // from another module or the runtime
  RP_LINK_FOREIGN,  // possibly from a shared library
} RpLinkage;

typedef struct RpLabel {
  const char *name; // safe in assembly; NULL for a private label that tools need not show
  uint32_t id;
  RpLinkage linkage;
  const RpBlock *block;      // its definition, if it labels code in this module
  const struct RpData *data; // its definition, if it labels data in this module
} RpLabel;

// An operand, or an instruction and its result.
//
//   LOAD                  operands: base, index or NULL; reads base + (index << scale) + offset
//   STORE, ADD_TO_MEMORY  the same, and then the value
//   SET_SP, SET_HP        sets it to the operand + offset
//   CALL                  operands: a C function, and its arguments
//   JUMP                  operands: the arguments of targets[0]
//   BRANCH                goes to targets[0] if `condition` holds for the operands, else targets[1]
//   SWITCH                goes to targets[i] if the operand is cases[i], else to the last target
//   TAIL_CALL             operands: the code, and the row
struct RpValue {
  RpOpcode opcode : 8;
  RpMachineType type : 8;
  RpAccess access : 8;
  RpCondition condition : 8;
  uint8_t scale;
  bool is_volatile; // another OS thread also accesses the memory
  bool is_ordered; // a load acquires and a store releases; a call is a safe call: Note [Safe calls]
  bool is_direct;  // Note [Direct calls]
  uint32_t id;     // within the procedure; 0 for an operand that belongs to no block
  uint32_t operand_count;
  uint32_t use_count; // computed by rp_finish_procedure
  union {
    uint64_t bits; // of a constant
    int64_t offset;
  };
  union {
    RpLabel *label;
    const uint64_t *cases;
  };
  RpValue **operands;
  RpBlock *block;
  RpValue *previous;
  RpValue *next;
  const RpPosition *position; // or NULL
};

typedef enum RpEntryKind {
  RP_ENTRY_NONE,
  RP_ENTRY_FUNCTION,
  RP_ENTRY_DIRECT,
  RP_ENTRY_THUNK,
  RP_ENTRY_RETURN,
  RP_ENTRY_RESUME, // after a safepoint
} RpEntryKind;

typedef enum RpFrequency { RP_FREQUENCY_NORMAL, RP_FREQUENCY_LOW, RP_FREQUENCY_RARE } RpFrequency;

struct RpBlock {
  uint32_t id;
  RpEntryKind entry;
  RpFrequency frequency; // relative to its predecessors
  bool is_closed;
  RpLabel *label;            // of an entry
  const struct RpData *info; // the info table whose code this is, or NULL
  RpValue **parameters;      // a void parameter is an unused argument register
  uint32_t parameter_count;
  RpValue *first;
  RpValue *last; // the terminator
  RpBlock **targets;
  uint32_t target_count;
  // Computed by rp_finish_procedure.
  RpBlock **predecessors;
  uint32_t predecessor_count;
  RpBlock *unit; // the closed block that it belongs to
  bool is_cold;
  bool is_loop_header;
  // Used only while the procedure is being built.
  bool has_heap_offset;
  int32_t heap_offset;
};

typedef struct RpProcedure {
  // After rp_finish_procedure, only the reachable blocks: likely paths first, and each block after
  // one of its predecessors.
  GPtrArray *blocks;
  uint32_t value_count;
  uint32_t group; // the linker keeps or discards a group of procedures and data together
  RpPosition position;
} RpProcedure;

// The address `label` + `offset`, or the constant `offset` if `label` is NULL.
typedef struct RpDataWord {
  RpLabel *label;
  uint64_t offset;
} RpDataWord;

typedef enum RpDataKind {
  RP_DATA_INFO,       // `words` are an RpInfo, and whatever extends it
  RP_DATA_OBJECT,     // a static object
  RP_DATA_REFERENCES, // an RpStaticReferenceTable
  RP_DATA_RECORD,     // another constant structure of the runtime
  RP_DATA_MUTABLE,    // the runtime writes to it
  RP_DATA_EXPORT,     // an entry of the linker's list of foreign exports
  RP_DATA_BYTES,
  RP_DATA_STRING, // bytes without a NUL, which the linker may merge with equal ones
} RpDataKind;

typedef struct RpData {
  RpDataKind kind;
  RpLabel *label;
  uint32_t tag;   // the offset in bytes of `label` from the start of the data
  uint32_t group; // 0 if the data is in no group
  RpDataWord *words;
  size_t word_count;
  RpBytes bytes; // followed by a NUL
} RpData;

// A C function that calls `rp_call_export(record, arguments)`, with each argument as a word.
typedef struct RpExportStub {
  RpLabel *label;
  RpLabel *record;
  const RpAccess *parameters;
  uint32_t parameter_count;
  RpMachineType result;
} RpExportStub;

typedef struct RpMachineModule {
  RpArena *arena;
  GPtrArray *labels; // by id
  GPtrArray *procedures;
  GPtrArray *data;
  GPtrArray *export_stubs;
  GHashTable *named_labels;
  GHashTable *literals; // from an RpBytes to its label
} RpMachineModule;

// A closed block that is not an entry has at most this many word parameters, and at most this many
// floating-point parameters, so that a back end can keep them all in registers.
enum { RP_MAX_UNIT_PARAMETERS = 8 };

#define RP_FOR_EACH_INSTRUCTION(instruction, block)                                                \
  for (RpValue *instruction = (block)->first; instruction; (instruction) = (instruction)->next)

RpMachineModule *rp_machine_module_new(RpArena *arena);
RpLabel *rp_new_label(RpMachineModule *module, const char *name, RpLinkage linkage);
// Returns the unique label called `name`. A defining `linkage` overrides an earlier import.
RpLabel *rp_get_label(RpMachineModule *module, const char *name, RpLinkage linkage);
// The data's words are initially zero.
RpData *rp_define_data(RpMachineModule *module, RpDataKind kind, RpLabel *label, size_t word_count);
RpLabel *rp_define_bytes(RpMachineModule *module, RpLabel *label, RpBytes bytes);
// Equal `bytes` get the same label, because the optimiser duplicates literals and programs compare
// their addresses.
RpLabel *rp_get_literal(RpMachineModule *module, RpBytes bytes);
RpLabel *rp_get_string(RpMachineModule *module, const char *text);

// The caller frees the text.
char *rp_print_machine_module(const RpMachineModule *module);
// Aborts with a message if the module breaks a rule of Note [Machine IR].
void rp_validate_machine_module(const RpMachineModule *module);

const char *rp_get_opcode_name(RpOpcode opcode);

static inline RpMachineType rp_get_access_type(RpAccess access) {
  if (access <= RP_ACCESS_WORD)
    return RP_TYPE_WORD;
  return access == RP_ACCESS_FLOAT ? RP_TYPE_FLOAT : RP_TYPE_DOUBLE;
}

static inline RpAccess rp_get_type_access(RpMachineType type) {
  if (type == RP_TYPE_FLOAT)
    return RP_ACCESS_FLOAT;
  return type == RP_TYPE_DOUBLE ? RP_ACCESS_DOUBLE : RP_ACCESS_WORD;
}

// Returns the base-2 logarithm of the size in bytes of `access`.
static inline unsigned rp_get_access_scale(RpAccess access) {
  if (access <= RP_ACCESS_WORD)
    return access / 2;
  return access == RP_ACCESS_FLOAT ? 2 : 3;
}

static inline bool rp_is_float_type(RpMachineType type) {
  return type >= RP_TYPE_FLOAT;
}

static inline bool rp_has_effect(const RpValue *instruction) {
  return instruction->opcode >= RP_OP_STORE;
}

static inline bool rp_is_defined_here(const RpLabel *label) {
  return label->linkage < RP_LINK_IMPORTED;
}

// Even a public label that is defined here may be overridden by the dynamic linker.
static inline bool rp_may_be_in_shared_library(const RpLabel *label) {
  return label->linkage == RP_LINK_FOREIGN || label->linkage == RP_LINK_PUBLIC;
}
