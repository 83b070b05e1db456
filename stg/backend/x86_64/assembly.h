// Writing x86-64 assembly in AT&T syntax.
#pragma once

#include "stg/backend/backend.h"

// Note [Registers on x86-64]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~
// The runtime's C code uses the convention `preserve_none`, which determines the first six:
//
//   r12 r13 r14   cap, sp, hp
//   r15 rdi rsi   the first three of the row; the rest of it is in cap->registers
//   r11 xmm15     scratch, within one instruction of the machine IR
//   rsp rbp       as C left them
//
// A direct call passes nine words and eight floating-point numbers in registers.
// clang-format off
typedef enum RpRegister : int8_t {
  RP_NO_REGISTER = -1,
  RP_RAX, RP_RCX, RP_RDX, RP_RBX, RP_RSP, RP_RBP, RP_RSI, RP_RDI,
  RP_R8, RP_R9, RP_R10, RP_R11, RP_R12, RP_R13, RP_R14, RP_R15,
  RP_XMM0, RP_XMM15 = RP_XMM0 + 15,
  RP_REGISTER_COUNT,
  RP_CAP_REGISTER = RP_R12, RP_SP_REGISTER = RP_R13, RP_HP_REGISTER = RP_R14,
} RpRegister;
// clang-format on

typedef enum RpLocationKind : uint8_t {
  RP_NO_LOCATION,
  RP_IN_REGISTER,
  RP_IN_MEMORY, // at label + offset + base + (index << scale); with no base, relative to rip
  RP_IMMEDIATE, // label + offset
} RpLocationKind;

// An operand of an instruction.
typedef struct RpLocation {
  RpLocationKind kind;
  RpRegister base;
  RpRegister index;
  uint8_t scale;
  int64_t offset;
  const RpLabel *label;
} RpLocation;

typedef struct RpAssembly {
  GString *text;
  RpArena *arena;
  RpAssemblyOptions options;
  uint32_t next_label_id;      // for the labels that the back end adds
  GHashTable *float_constants; // from the bits of a floating-point constant to its label
  GHashTable *file_ids;
  const RpPosition *position; // the last position written to the line table
} RpAssembly;

// Appends a line. Each of these codes in `format` consumes one argument:
//
//   %q %l %w %b   an RpRegister as 64, 32, 16 or 8 bits; an xmm register has one name
//   %Q %L %W %B   the same for an RpLocation
//   %a            the name of an RpLabel
//   %j            the local label with this uint32_t id
//   %d %s         an int64_t; a string
[[gnu::nonnull(2)]] void rp_write_line(RpAssembly *assembly, const char *format, ...);
// Writes `bytes` as a quoted string, escaping every byte that could end the string or the line.
void rp_write_quoted(RpAssembly *assembly, RpBytes bytes);
void rp_write_position(RpAssembly *assembly, const RpPosition *position);

// Declares the label's binding and type, if it has a name.
void rp_declare_symbol(RpAssembly *assembly, const RpLabel *label, const char *type);
void rp_write_procedure(RpAssembly *assembly, const RpProcedure *procedure);
void rp_write_export_stub(RpAssembly *assembly, const RpExportStub *stub);
// Returns the location of a read-only constant with these `bits`.
RpLocation rp_get_float_constant(RpAssembly *assembly, uint64_t bits);

static inline RpLocation rp_make_register_location(RpRegister reg) {
  return (RpLocation){.kind = RP_IN_REGISTER, .base = reg};
}

static inline RpLocation rp_make_memory_location(RpRegister base, int64_t offset) {
  return (RpLocation){
      .kind = RP_IN_MEMORY, .base = base, .index = RP_NO_REGISTER, .offset = offset};
}

static inline bool rp_is_xmm(RpRegister reg) {
  return reg >= RP_XMM0;
}

// Whether `location` is an immediate that fits in an instruction's 32-bit operand.
static inline bool rp_is_short_immediate(const RpAssembly *assembly, RpLocation location) {
  if (location.kind != RP_IMMEDIATE)
    return false;
  if (!location.label)
    return location.offset == (int32_t)location.offset;
  return !assembly->options.position_independent && !rp_may_be_in_shared_library(location.label);
}

// ---- moves.c

// Preserves the flags. A float in a general-purpose register or a spill slot is zero-extended.
void rp_write_move(RpAssembly *assembly, RpMachineType type, RpLocation target, RpLocation source);

void rp_write_extension(RpAssembly *assembly, RpAccess access, RpLocation source,
                        RpRegister target);

typedef struct RpMove {
  RpMachineType type;
  RpLocation target;
  RpLocation source;
  bool is_target_read; // by another move; only needed for a target in memory
} RpMove;

// All sources are read before any target is written.
void rp_write_parallel_moves(RpAssembly *assembly, RpMove *moves, size_t count);
