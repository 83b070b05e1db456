// Selecting instructions for arithmetic and memory.
#include "stg/backend/x86_64/generator.h"

// ---- Operands

uint32_t rp_get_location_registers(RpLocation location) {
  if (location.kind == RP_IN_REGISTER)
    return rp_get_register_bit(location.base);
  if (location.kind != RP_IN_MEMORY)
    return 0;
  return (location.base == RP_NO_REGISTER ? 0 : rp_get_register_bit(location.base)) |
         (location.index == RP_NO_REGISTER ? 0 : rp_get_register_bit(location.index));
}

RpLocation rp_use_address(RpGenerator *generator, const RpValue *access) {
  const RpValue *base = access->operands[0];
  const RpValue *index = access->operands[1];
  RpLocation address = rp_make_memory_location(RP_NO_REGISTER, access->offset);
  bool is_symbolic = base->opcode == RP_OP_ADDRESS && !rp_may_be_in_shared_library(base->label) &&
                     !(index && generator->assembly->options.position_independent) &&
                     access->offset == (int16_t)access->offset;
  if (is_symbolic) {
    address.label = base->label;
    address.offset += base->offset;
  } else {
    address.base = rp_use_register(generator, base);
  }
  if (index)
    address.index = rp_use_register(generator, index);
  address.scale = access->scale;
  return address;
}

RpLocation rp_use_operand(RpGenerator *generator, const RpValue *value) {
  if (rp_get_value_state(generator, value)->is_folded)
    return rp_use_address(generator, value);
  RpLocation location = rp_locate_value(generator, value);
  if (location.kind == RP_IMMEDIATE && rp_is_float_type(value->type))
    return rp_get_float_constant(generator->assembly, value->bits);
  if (location.kind == RP_IN_MEMORY || rp_is_short_immediate(generator->assembly, location))
    return location;
  return rp_make_register_location(rp_use_register(generator, value));
}

static const char *get_float_suffix(RpMachineType type) {
  return type == RP_TYPE_FLOAT ? "ss" : "sd";
}

// ---- Arithmetic

static bool dies_in_register(RpGenerator *generator, const RpValue *value) {
  return value->id && rp_get_value_state(generator, value)->reg != RP_NO_REGISTER &&
         !rp_outlives_instruction(generator, value);
}

// The instruction overwrites a copy of its left operand.
static void generate_two_address(RpGenerator *generator, const RpValue *instruction,
                                 const char *mnemonic, const char *suffix) {
  const RpValue *left = instruction->operands[0];
  const RpValue *right = instruction->operands[1];
  // Floating-point operands are never swapped, because their order decides which NaN results.
  if (instruction->type == RP_TYPE_WORD && instruction->opcode != RP_OP_SUBTRACT &&
      !dies_in_register(generator, left) && dies_in_register(generator, right)) {
    left = instruction->operands[1];
    right = instruction->operands[0];
  }
  RpLocation source = rp_use_operand(generator, right);
  RpRegister target =
      rp_define_copy(generator, instruction, left, rp_get_location_registers(source));
  RP_WRITE(generator, "%s%s %Q,%q", mnemonic, suffix, source, target);
}

// Returns false if `instruction` cannot be expressed as lea.
static bool generate_lea(RpGenerator *generator, const RpValue *instruction) {
  const RpValue *right = instruction->operands[1];
  if (rp_get_value_state(generator, instruction)->sets_flags ||
      rp_get_value_state(generator, right)->is_folded ||
      rp_locate_value(generator, instruction->operands[0]).kind != RP_IN_REGISTER)
    return false;
  RpLocation addend = rp_locate_value(generator, right);
  bool is_scaling = instruction->opcode == RP_OP_MULTIPLY;
  if (is_scaling
          ? right->opcode != RP_OP_CONSTANT ||
                (right->bits != 3 && right->bits != 5 && right->bits != 9)
          : addend.kind != RP_IN_REGISTER && !rp_is_short_immediate(generator->assembly, addend))
    return false;
  RpLocation sum = rp_make_memory_location(rp_use_register(generator, instruction->operands[0]), 0);
  if (is_scaling) {
    sum.index = sum.base;
    sum.scale = (uint8_t)__builtin_ctzg(right->bits - 1);
  } else if (addend.kind == RP_IN_REGISTER) {
    sum.index = rp_use_register(generator, right);
  } else {
    sum.offset = addend.offset;
    sum.label = addend.label;
  }
  RpRegister target = rp_define_result(generator, instruction, 0);
  if (target == sum.base && !is_scaling)
    RP_WRITE(generator, "addq %Q,%q", addend, target);
  else
    RP_WRITE(generator, "leaq %Q,%q", sum, target);
  return true;
}

static void generate_multiply(RpGenerator *generator, const RpValue *instruction) {
  RpLocation factor = rp_locate_value(generator, instruction->operands[1]);
  if (rp_get_value_state(generator, instruction->operands[1])->is_folded ||
      !rp_is_short_immediate(generator->assembly, factor)) {
    generate_two_address(generator, instruction, "imul", "q");
    return;
  }
  RpRegister source = rp_use_register(generator, instruction->operands[0]);
  RP_WRITE(generator, "imulq %Q,%q,%q", factor, source,
           rp_define_result(generator, instruction, 0));
}

// A 64-bit division is several times slower than a 32-bit one on many processors, and traps for
// INT64_MIN / -1, so both cases are tested first. The divisor is in r11.
static void write_division(RpGenerator *generator, bool is_signed) {
  RP_WRITE(generator, "movq %q,%q\norq %q,%q\nshrq $32,%q\njz 1f", RP_RAX, RP_RDX, RP_R11, RP_RDX,
           RP_RDX);
  if (is_signed)
    RP_WRITE(generator, "cmpq $-1,%q\njne 3f\nnegq %q\nxorl %l,%l\njmp 2f\n3:\ncqto\nidivq %q",
             RP_R11, RP_RAX, RP_RDX, RP_RDX, RP_R11);
  else
    RP_WRITE(generator, "xorl %l,%l\ndivq %q", RP_RDX, RP_RDX, RP_R11);
  RP_WRITE(generator, "jmp 2f\n1:\nxorl %l,%l\ndivl %l\n2:", RP_RDX, RP_RDX, RP_R11);
}

// Generates a division or a high multiplication, which use rax and rdx.
static void generate_wide(RpGenerator *generator, const RpValue *instruction) {
  RpOpcode opcode = instruction->opcode;
  RpLocation left = rp_locate_value(generator, instruction->operands[0]);
  RpLocation right = rp_locate_value(generator, instruction->operands[1]);
  rp_preserve_registers(generator, rp_get_register_bit(RP_RAX) | rp_get_register_bit(RP_RDX));
  rp_write_move(generator->assembly, RP_TYPE_WORD, rp_make_register_location(RP_R11), right);
  rp_write_move(generator->assembly, RP_TYPE_WORD, rp_make_register_location(RP_RAX), left);
  if (opcode >= RP_OP_MULTIPLY_HIGH)
    RP_WRITE(generator, opcode == RP_OP_MULTIPLY_HIGH ? "imulq %q" : "mulq %q", RP_R11);
  else
    write_division(generator, opcode <= RP_OP_REMAINDER);
  bool is_quotient = opcode == RP_OP_DIVIDE || opcode == RP_OP_DIVIDE_UNSIGNED;
  rp_assign_register(generator, instruction, is_quotient ? RP_RAX : RP_RDX);
}

static void generate_shift(RpGenerator *generator, const RpValue *instruction) {
  static const char *const mnemonics[] = {"shlq", "shrq", "sarq", "rorq"};
  const char *mnemonic = mnemonics[instruction->opcode - RP_OP_SHIFT_LEFT];
  const RpValue *shifted = instruction->operands[0];
  const RpValue *count = instruction->operands[1];
  if (count->opcode != RP_OP_CONSTANT) {
    RpLocation source = rp_locate_value(generator, shifted);
    RpLocation count_location = rp_locate_value(generator, count);
    rp_preserve_registers(generator, rp_get_register_bit(RP_RCX));
    rp_write_move(generator->assembly, RP_TYPE_WORD, rp_make_register_location(RP_R11), source);
    rp_write_move(generator->assembly, RP_TYPE_WORD, rp_make_register_location(RP_RCX),
                  count_location);
    RP_WRITE(generator, "%s %b,%q", mnemonic, RP_RCX, RP_R11);
    RP_WRITE(generator, "movq %q,%q", RP_R11, rp_define_result(generator, instruction, 0));
  } else if (instruction->opcode == RP_OP_SHIFT_LEFT && count->bits == 1) {
    RpRegister source = rp_use_register(generator, shifted);
    RP_WRITE(generator, "leaq (%q,%q),%q", source, source,
             rp_define_result(generator, instruction, 0));
  } else {
    RP_WRITE(generator, "%s $%d,%q", mnemonic, (int64_t)(count->bits & 63),
             rp_define_copy(generator, instruction, shifted, 0));
  }
}

static void generate_binary(RpGenerator *generator, const RpValue *instruction) {
  static const char *const mnemonics[] = {[RP_OP_ADD] = "add",      [RP_OP_SUBTRACT] = "sub",
                                          [RP_OP_MULTIPLY] = "mul", [RP_OP_DIVIDE] = "div",
                                          [RP_OP_AND] = "and",      [RP_OP_OR] = "or",
                                          [RP_OP_XOR] = "xor"};
  RpOpcode opcode = instruction->opcode;
  if (rp_is_float_type(instruction->type))
    generate_two_address(generator, instruction, mnemonics[opcode],
                         get_float_suffix(instruction->type));
  else if ((opcode == RP_OP_ADD || opcode == RP_OP_MULTIPLY) &&
           generate_lea(generator, instruction))
    return;
  else if (opcode == RP_OP_MULTIPLY)
    generate_multiply(generator, instruction);
  else if (opcode >= RP_OP_DIVIDE && opcode <= RP_OP_MULTIPLY_HIGH_UNSIGNED)
    generate_wide(generator, instruction);
  else if (opcode >= RP_OP_SHIFT_LEFT)
    generate_shift(generator, instruction);
  else
    generate_two_address(generator, instruction, mnemonics[opcode], "q");
}

// ---- Operations with one operand

static void generate_sign_change(RpGenerator *generator, const RpValue *instruction) {
  RpRegister target = rp_define_copy(generator, instruction, instruction->operands[0], 0);
  if (instruction->type == RP_TYPE_WORD) {
    RP_WRITE(generator, "negq %q", target);
    return;
  }
  uint64_t sign = (uint64_t)1 << (instruction->type == RP_TYPE_FLOAT ? 31 : 63);
  bool negates = instruction->opcode == RP_OP_NEGATE;
  RP_WRITE(generator, "movsd %Q,%q",
           rp_get_float_constant(generator->assembly, negates ? sign : sign - 1), RP_XMM15);
  RP_WRITE(generator, negates ? "xorps %q,%q" : "andps %q,%q", RP_XMM15, target);
}

// These instructions write only part of `target`, so it is cleared to break the false dependency.
static void write_conversion(RpGenerator *generator, const RpValue *instruction, RpRegister source,
                             RpRegister target) {
  RpMachineType from = instruction->operands[0]->type;
  if (rp_is_xmm(target) && target != source)
    RP_WRITE(generator, "xorps %q,%q", target, target);
  if (instruction->opcode == RP_OP_SQUARE_ROOT)
    RP_WRITE(generator, "sqrt%s %q,%q", get_float_suffix(from), source, target);
  else if (from == RP_TYPE_WORD)
    RP_WRITE(generator, "cvtsi2%sq %q,%q", get_float_suffix(instruction->type), source, target);
  else if (instruction->type == RP_TYPE_WORD)
    RP_WRITE(generator, "cvtt%s2si %q,%q", get_float_suffix(from), source, target);
  else
    RP_WRITE(generator, "cvt%s2%s %q,%q", get_float_suffix(from),
             get_float_suffix(instruction->type), source, target);
}

static void generate_unary(RpGenerator *generator, const RpValue *instruction) {
  const RpValue *operand = instruction->operands[0];
  RpRegister source = rp_use_register(generator, operand);
  RpRegister target = rp_define_result(generator, instruction, 0);
  switch (instruction->opcode) {
  case RP_OP_EXTEND:
    rp_write_extension(generator->assembly, instruction->access, rp_make_register_location(source),
                       target);
    break;
  case RP_OP_BIT_CAST:
    rp_write_move(generator->assembly, MAX(instruction->type, operand->type),
                  rp_make_register_location(target), rp_make_register_location(source));
    break;
  case RP_OP_COUNT_ONES:
    RP_WRITE(generator, "popcntq %q,%q", source, target);
    break;
  case RP_OP_LEADING_ZEROS:
    RP_WRITE(generator, "movl $127,%l\nbsrq %q,%q\ncmovzq %q,%q\nxorq $63,%q", RP_R11, source,
             target, RP_R11, target, target);
    break;
  case RP_OP_TRAILING_ZEROS:
    RP_WRITE(generator, "movl $64,%l\nbsfq %q,%q\ncmovzq %q,%q", RP_R11, source, target, RP_R11,
             target);
    break;
  case RP_OP_SWAP_BYTES:
    RP_WRITE(generator, "movq %q,%q\nbswapq %q", source, target, target);
    break;
  default:
    write_conversion(generator, instruction, source, target);
  }
}

// ---- Memory

static void generate_store(RpGenerator *generator, const RpValue *instruction) {
  static const char *const formats[] = {"movb %B,%Q", "movw %W,%Q", "movl %L,%Q", "movq %Q,%Q"};
  const RpValue *value = instruction->operands[2];
  RpLocation address = rp_use_address(generator, instruction);
  RpLocation source = rp_locate_value(generator, value);
  if (source.kind == RP_NO_LOCATION)
    return;
  unsigned scale = rp_get_access_scale(instruction->access);
  bool is_short = rp_is_short_immediate(generator->assembly, source) &&
                  (scale == 3 || (!source.label && source.offset == (int8_t)source.offset));
  if (source.kind != RP_IN_REGISTER && !is_short) {
    rp_write_move(generator->assembly, value->type, rp_make_register_location(RP_R11), source);
    source = rp_make_register_location(RP_R11);
  }
  if (instruction->opcode == RP_OP_ADD_TO_MEMORY)
    RP_WRITE(generator, "addq %Q,%Q", source, address);
  else if (source.kind == RP_IN_REGISTER && rp_is_xmm(source.base))
    RP_WRITE(generator, "mov%s %Q,%Q", get_float_suffix(value->type), source, address);
  else
    RP_WRITE(generator, formats[scale], source, address);
}

static void generate_set_pinned(RpGenerator *generator, const RpValue *instruction) {
  RpRegister target = instruction->opcode == RP_OP_SET_SP ? RP_SP_REGISTER : RP_HP_REGISTER;
  const RpValue *value = instruction->operands[0];
  RpLocation address = rp_make_memory_location(target, instruction->offset);
  if (!rp_get_value_state(generator, value)->is_folded)
    address.base = rp_use_register(generator, value);
  else if (value->opcode == RP_OP_LOAD)
    RP_WRITE(generator, "movq %Q,%q", rp_use_address(generator, value), target);
  else if (value->opcode == RP_OP_SUBTRACT)
    RP_WRITE(generator, "subq %q,%q", rp_use_register(generator, value->operands[1]), target);
  else
    address.index = rp_use_register(generator, value->operands[1]);
  if (address.index != RP_NO_REGISTER || (address.base != target && address.offset))
    RP_WRITE(generator, "leaq %Q,%q", address, target);
  else if (address.offset)
    RP_WRITE(generator, "addq $%d,%q", address.offset, target);
  else
    rp_write_move(generator->assembly, RP_TYPE_WORD, rp_make_register_location(target),
                  rp_make_register_location(address.base));
}

void rp_generate_instruction(RpGenerator *generator, const RpValue *instruction) {
  switch (instruction->opcode) {
  case RP_OP_ADD ... RP_OP_ROTATE_RIGHT:
    generate_binary(generator, instruction);
    break;
  case RP_OP_COMPARE:
    rp_generate_compare(generator, instruction);
    break;
  case RP_OP_NEGATE:
  case RP_OP_ABSOLUTE:
    generate_sign_change(generator, instruction);
    break;
  case RP_OP_LOAD:
    RpLocation address = rp_use_address(generator, instruction);
    rp_write_extension(generator->assembly, instruction->access, address,
                       rp_define_result(generator, instruction, 0));
    break;
  case RP_OP_STORE:
  case RP_OP_ADD_TO_MEMORY:
    generate_store(generator, instruction);
    break;
  case RP_OP_SET_SP:
  case RP_OP_SET_HP:
    generate_set_pinned(generator, instruction);
    break;
  case RP_OP_CALL:
    rp_generate_call(generator, instruction);
    break;
  default:
    generate_unary(generator, instruction);
  }
}
