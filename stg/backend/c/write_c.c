// The C back end: a printer of the machine IR, for any processor and for the sanitizers.
//
// C cannot jump into the middle of a function, so each unit is a function of Note [Calling
// convention], and a direct call is an ordinary one. Label n is `sn`, and value n is `vn`.
#include <inttypes.h>
#include <string.h>

#include "reprise/base/code.h"
#include "stg/backend/backend.h"
#include "stg/util/order.h"

#define WRITE(...) g_string_append_printf(out, __VA_ARGS__)

static const char *const type_names[] = {"void", "RpWord", "float", "double"};
static const char *const access_names[] = {"int8_t",   "uint8_t", "int16_t", "uint16_t", "int32_t",
                                           "uint32_t", "RpWord",  "float",   "double"};

// ---- Operands

static void write_address(GString *out, const RpLabel *label, uint64_t offset) {
  if (label)
    WRITE("((RpWord)s%u + %" PRId64 ")", label->id,
          (int64_t)offset + (label->data ? label->data->tag : 0));
  else
    WRITE("0x%" PRIx64 "UL", offset);
}

static void write_operand(GString *out, const RpValue *value) {
  static const char *const pinned[] = {"RP_UNSET", "(RpWord)cap", "(RpWord)sp", "(RpWord)hp"};
  if (value->id)
    WRITE("v%u", value->id);
  else if (value->opcode >= RP_OP_UNDEFINED)
    g_string_append(out, pinned[value->opcode - RP_OP_UNDEFINED]);
  else if (rp_is_float_type(value->type))
    WRITE("rp_value_barrier_%s(rp_unpack_%s(0x%" PRIx64 "UL))", type_names[value->type],
          type_names[value->type], value->bits);
  else
    write_address(out, value->label, value->bits);
}

static void write_word(GString *out, const RpValue *value) {
  WRITE(rp_is_float_type(value->type) ? "rp_pack_%s(" : "%.0s(", type_names[value->type]);
  write_operand(out, value);
  WRITE(")");
}

// In `pattern`, $0 and $1 are the first operands, and $t is the type of the result.
static void write_pattern(GString *out, const char *pattern, const RpValue *instruction) {
  for (const char *c = pattern; *c; c++) {
    if (*c != '$')
      g_string_append_c(out, *c);
    else if (*++c == 't')
      g_string_append(out, type_names[instruction->type]);
    else
      write_operand(out, instruction->operands[*c - '0']);
  }
}

// ---- Instructions

static const char *get_condition_pattern(const RpValue *comparison) {
  static const char *const words[] = {"$0 == $1",
                                      "$0 != $1",
                                      "(RpInt)$0 < (RpInt)$1",
                                      "(RpInt)$0 <= (RpInt)$1",
                                      "(RpInt)$0 > (RpInt)$1",
                                      "(RpInt)$0 >= (RpInt)$1",
                                      "$0 < $1",
                                      "$0 <= $1",
                                      "$0 > $1",
                                      "$0 >= $1",
                                      "ckd_add(&(RpInt){}, (RpInt)$0, (RpInt)$1)",
                                      "ckd_sub(&(RpInt){}, (RpInt)$0, (RpInt)$1)",
                                      "ckd_mul(&(RpInt){}, (RpInt)$0, (RpInt)$1)"};
  bool orders_floats =
      rp_is_float_type(comparison->operands[0]->type) && comparison->condition >= RP_IF_LESS;
  return words[comparison->condition + (orders_floats ? RP_IF_BELOW - RP_IF_LESS : 0)];
}

static const char *get_pattern(const RpValue *instruction) {
  static const char *const patterns[] = {
      [RP_OP_ADD] = "$0 + $1",
      [RP_OP_SUBTRACT] = "$0 - $1",
      [RP_OP_MULTIPLY] = "$0 * $1",
      [RP_OP_DIVIDE] = "(RpInt)$1 == -1 ? -$0 : (RpWord)((RpInt)$0 / (RpInt)$1)",
      [RP_OP_REMAINDER] = "(RpInt)$1 == -1 ? 0 : (RpInt)$0 % (RpInt)$1",
      [RP_OP_DIVIDE_UNSIGNED] = "$0 / $1",
      [RP_OP_REMAINDER_UNSIGNED] = "$0 % $1",
      [RP_OP_MULTIPLY_HIGH] = "(__int128)(RpInt)$0 * (RpInt)$1 >> 64",
      [RP_OP_MULTIPLY_HIGH_UNSIGNED] = "(unsigned __int128)$0 * $1 >> 64",
      [RP_OP_AND] = "$0 & $1",
      [RP_OP_OR] = "$0 | $1",
      [RP_OP_XOR] = "$0 ^ $1",
      [RP_OP_SHIFT_LEFT] = "$0 << ($1 & 63)",
      [RP_OP_SHIFT_RIGHT] = "$0 >> ($1 & 63)",
      [RP_OP_SHIFT_RIGHT_SIGNED] = "(RpInt)$0 >> ($1 & 63)",
      [RP_OP_ROTATE_RIGHT] = "$0 >> ($1 & 63) | $0 << (-$1 & 63)",
      [RP_OP_NEGATE] = "-$0",
      [RP_OP_ABSOLUTE] = "_Generic($0, float: __builtin_fabsf($0), double: __builtin_fabs($0))",
      [RP_OP_SQUARE_ROOT] = "_Generic($0, float: __builtin_sqrtf($0), double: __builtin_sqrt($0))",
      [RP_OP_COUNT_ONES] = "__builtin_popcountg($0)",
      [RP_OP_LEADING_ZEROS] = "__builtin_clzg($0, 64)",
      [RP_OP_TRAILING_ZEROS] = "__builtin_ctzg($0, 64)",
      [RP_OP_SWAP_BYTES] = "__builtin_bswap64($0)",
  };
  bool is_float = rp_is_float_type(instruction->type);
  bool is_from_word = instruction->operands[0]->type == RP_TYPE_WORD;
  switch (instruction->opcode) {
  case RP_OP_COMPARE:
    return get_condition_pattern(instruction);
  case RP_OP_DIVIDE:
    return patterns[is_float ? RP_OP_DIVIDE_UNSIGNED : RP_OP_DIVIDE];
  case RP_OP_NEGATE:
    return is_float ? "rp_value_barrier_$t(-$0)" : "-$0";
  case RP_OP_CONVERT:
    if (!is_float)
      return "__builtin_fabs($0) < 0x1p63 ? (RpInt)$0 : INT64_MIN";
    return is_from_word ? "rp_value_barrier_$t((RpInt)$0)" : "$0";
  case RP_OP_BIT_CAST:
    return is_float ? "rp_value_barrier_$t(rp_unpack_$t($0))"
                    : "_Generic($0, float: rp_pack_float($0), double: rp_pack_double($0))";
  default:
    return patterns[instruction->opcode];
  }
}

static void write_memory(GString *out, const RpValue *access) {
  WRITE(access->is_volatile  ? "RP_SHARED_MEMORY(%s, "
        : access->is_ordered ? "RP_ALIGNED_MEMORY(%s, "
                             : "RP_MEMORY(%s, ",
        access_names[access->access]);
  write_operand(out, access->operands[0]);
  if (access->operands[1]) {
    write_pattern(out, " + ($1", access);
    WRITE(" << %u)", access->scale);
  }
  WRITE(" + %" PRId64 ")", access->offset);
}

// On x86-64 a variadic callee needs the number of floating-point arguments, so a call that passes a
// double uses a variadic prototype. This is harmless for other callees.
static void write_call(GString *out, const RpValue *call) {
  bool has_double = false;
  WRITE("((%s (*)(", type_names[call->type]);
  for (uint32_t i = 1; i < call->operand_count; i++) {
    WRITE(i > 1 ? ", %s" : "%s", type_names[call->operands[i]->type]);
    has_double |= call->operands[i]->type == RP_TYPE_DOUBLE;
  }
  write_pattern(out,
                has_double ? ", ...))rp_value_barrier_word($0))(" : "))rp_value_barrier_word($0))(",
                call);
  for (uint32_t i = 1; i < call->operand_count; i++)
    write_operand(g_string_append(out, i > 1 ? ", " : ""), call->operands[i]);
  WRITE(")");
}

static void write_ordered_access(GString *out, const RpValue *access) {
  bool is_load = access->opcode == RP_OP_LOAD;
  WRITE(is_load ? "RP_LOAD_ACQUIRE(" : "RP_STORE_RELEASE(");
  write_memory(out, access);
  write_pattern(out, is_load ? ")" : ", $2)", access);
}

static void write_statement(GString *out, const RpValue *instruction) {
  bool is_safe_call = instruction->opcode == RP_OP_CALL && instruction->is_ordered;
  if (is_safe_call)
    WRITE("  rp_begin_safe_call((RpForeignStatus *)hp);\n");
  WRITE(instruction->type == RP_TYPE_VOID ? "  " : "  v%u = ", instruction->id);
  switch (instruction->opcode) {
  case RP_OP_EXTEND:
    WRITE("(%s)", access_names[instruction->access]);
    write_operand(out, instruction->operands[0]);
    break;
  case RP_OP_LOAD ... RP_OP_ADD_TO_MEMORY:
    if (instruction->is_ordered) {
      write_ordered_access(out, instruction);
      break;
    }
    write_memory(out, instruction);
    if (instruction->opcode != RP_OP_LOAD)
      write_pattern(out, instruction->opcode == RP_OP_STORE ? " = $2" : " += $2", instruction);
    break;
  case RP_OP_SET_SP:
  case RP_OP_SET_HP:
    write_pattern(out,
                  instruction->opcode == RP_OP_SET_SP ? "sp = (RpWord *)($0" : "hp = (RpWord *)($0",
                  instruction);
    WRITE(" + %" PRId64 ")", instruction->offset);
    break;
  case RP_OP_CALL:
    write_call(out, instruction);
    break;
  default:
    write_pattern(out, get_pattern(instruction), instruction);
  }
  WRITE(is_safe_call ? ";\n  rp_end_safe_call((RpForeignStatus *)hp);\n" : ";\n");
}

// ---- Control

static void write_unit_name(GString *out, guint procedure_index, const RpBlock *unit) {
  if (unit->entry)
    WRITE("s%u", unit->label->id);
  else
    WRITE("u%u_%u", procedure_index, unit->id);
}

// Stores the arguments beyond RP_REGISTERS in the capability, then writes "RP_JUMP(". The caller
// writes the target.
static void begin_tail_call(GString *out, RpValue *const *arguments, uint32_t count) {
  for (uint32_t i = RP_REGISTERS; i < count; i++) {
    if (arguments[i]->opcode == RP_OP_UNDEFINED)
      continue;
    WRITE("  cap->registers[%u] = ", i);
    write_word(out, arguments[i]);
    WRITE(";\n");
  }
  WRITE("  RP_JUMP(");
}

static void finish_tail_call(GString *out, RpValue *const *arguments, uint32_t count) {
  for (uint32_t i = 0; i < MIN(count, RP_REGISTERS); i++)
    write_word(g_string_append(out, ", "), arguments[i]);
  WRITE(count ? ");\n" : ", RP_UNSET);\n");
}

static void write_jump(GString *out, guint procedure_index, const RpValue *jump) {
  const RpBlock *target = jump->block->targets[0];
  if (target->is_closed && target != jump->block->unit) {
    begin_tail_call(out, jump->operands, jump->operand_count);
    write_unit_name(out, procedure_index, target);
    finish_tail_call(out, jump->operands, jump->operand_count);
    return;
  }
  WRITE("  {");
  for (uint32_t i = 0; i < jump->operand_count; i++) {
    WRITE(" auto a%u = ", i);
    write_operand(out, jump->operands[i]);
    WRITE(";");
  }
  for (uint32_t i = 0; i < jump->operand_count; i++)
    if (target->parameters[i]->id)
      WRITE(" v%u = a%u;", target->parameters[i]->id, i);
  WRITE(" goto b%u; }\n", target->id);
}

static void write_terminator(GString *out, guint procedure_index, const RpValue *terminator) {
  RpBlock *const *targets = terminator->block->targets;
  uint32_t last = terminator->block->target_count - 1;
  switch (terminator->opcode) {
  case RP_OP_JUMP:
    write_jump(out, procedure_index, terminator);
    break;
  case RP_OP_BRANCH:
    WRITE("  if (%s(", targets[0]->frequency == RP_FREQUENCY_RARE   ? "RP_UNLIKELY"
                       : targets[1]->frequency == RP_FREQUENCY_RARE ? "RP_LIKELY"
                                                                    : "");
    write_pattern(out, get_condition_pattern(terminator), terminator);
    WRITE(")) goto b%u; else goto b%u;\n", targets[0]->id, targets[1]->id);
    break;
  case RP_OP_SWITCH:
    write_pattern(out, "  switch ($0) {\n", terminator);
    for (uint32_t i = 0; i < last; i++)
      WRITE("  case 0x%" PRIx64 "UL: goto b%u;\n", terminator->cases[i], targets[i]->id);
    WRITE("  default: goto b%u;\n  }\n", targets[last]->id);
    break;
  case RP_OP_TAIL_CALL:
    begin_tail_call(out, terminator->operands + 1, terminator->operand_count - 1);
    write_pattern(out, "(RpCode *)$0", terminator);
    finish_tail_call(out, terminator->operands + 1, terminator->operand_count - 1);
    break;
  default:
    WRITE("  __builtin_trap();\n");
  }
}

static void write_parameters(GString *out, const RpBlock *block) {
  for (uint32_t i = 0; i < block->parameter_count; i++) {
    const RpValue *parameter = block->parameters[i];
    if (!parameter->id)
      continue;
    WRITE("  %s v%u", type_names[parameter->type], parameter->id);
    if (block->is_closed) {
      WRITE(parameter->type == RP_TYPE_WORD ? " = %.0s" : " = rp_unpack_%s",
            type_names[parameter->type]);
      WRITE(i < RP_REGISTERS ? "(r%u)" : "(cap->registers[%u])", i);
    }
    WRITE(";\n");
  }
}

// `blocks` are the unit's blocks, in order.
static void write_unit(GString *out, guint procedure_index, RpBlock *const *blocks, size_t count) {
  WRITE("\nRP_CODE(");
  write_unit_name(out, procedure_index, blocks[0]);
  WRITE(") {\n");
  for (size_t i = 0; i < count; i++) {
    write_parameters(out, blocks[i]);
    RP_FOR_EACH_INSTRUCTION(instruction, blocks[i]) {
      if (instruction->type != RP_TYPE_VOID)
        WRITE("  %s v%u;\n", type_names[instruction->type], instruction->id);
    }
  }
  for (size_t i = 0; i < count; i++) {
    WRITE("b%u:;\n", blocks[i]->id);
    for (const RpValue *instruction = blocks[i]->first; instruction->next;
         instruction = instruction->next)
      write_statement(out, instruction);
    write_terminator(out, procedure_index, blocks[i]->last);
  }
  WRITE("}\n");
}

static int compare_units(const void *left, const void *right) {
  return rp_compare_integers((*(RpBlock *const *)left)->unit->id,
                             (*(RpBlock *const *)right)->unit->id);
}

static void write_procedure(GString *out, guint index, const RpProcedure *procedure) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_copy(procedure->blocks, nullptr, nullptr);
  g_ptr_array_sort(sorted, compare_units); // a stable sort
  RpBlock *const *blocks = (RpBlock **)sorted->pdata;
  for (guint i = 0; i < sorted->len; i++)
    if (blocks[i]->is_closed && !blocks[i]->entry)
      WRITE("static RP_CODE(u%u_%u);\n", index, blocks[i]->id);
  for (guint first = 0, end = 1; first < sorted->len; first = end++) {
    while (end < sorted->len && !blocks[end]->is_closed)
      end++;
    write_unit(out, index, blocks + first, end - first);
  }
}

// ---- Labels and data

static void write_data_declarator(GString *out, const RpData *data) {
  if (data->kind >= RP_DATA_BYTES)
    WRITE("static const char s%u[%zu]", data->label->id, data->bytes.length + 1);
  else
    WRITE("static %sRpWord s%u[%zu]", data->kind == RP_DATA_MUTABLE ? "" : "const ",
          data->label->id, data->word_count);
}

// Every import is declared as a char array, so that two declarations of a symbol cannot conflict.
static void declare_label(GString *out, const RpLabel *label) {
  if (label->data) {
    write_data_declarator(out, label->data);
    WRITE(label->name ? " __asm__(\"%s$$object\");\n" : ";\n", label->name);
    return;
  }
  if (label->block)
    WRITE("%sRP_CODE(s%u)", label->linkage == RP_LINK_PRIVATE ? "static " : "", label->id);
  else if (!rp_is_defined_here(label))
    WRITE("extern char s%u[]", label->id);
  else
    return;
  WRITE(label->name ? " __asm__(\"%s\");\n" : ";\n", label->name);
}

static void write_data(GString *out, const RpData *data) {
  const RpLabel *label = data->label;
  if (data->kind == RP_DATA_EXPORT)
    WRITE("RP_LIST_EXPORT ");
  else if (label->linkage != RP_LINK_PRIVATE)
    WRITE("RP_EXPORT(\"%s\", %u, \"%s\");\n[[gnu::used]] ", label->name, data->tag,
          label->linkage == RP_LINK_PUBLIC ? "globl" : "hidden");
  write_data_declarator(out, data);
  WRITE(data->kind >= RP_DATA_BYTES ? " = \"" : " = {");
  for (size_t i = 0; i < data->word_count; i++)
    write_address(g_string_append(out, i ? ", " : ""), data->words[i].label, data->words[i].offset);
  for (size_t i = 0; i < data->bytes.length; i++) {
    unsigned char c = (unsigned char)data->bytes.data[i];
    WRITE(g_ascii_isprint(c) && !strchr("\"\\?", c) ? "%c" : "\\%03o", c);
  }
  WRITE(data->kind >= RP_DATA_BYTES ? "\";\n" : "};\n");
}

static void write_export_stub(GString *out, const RpExportStub *stub) {
  g_autoptr(GString) head = g_string_new(nullptr);
  g_string_printf(head, "%s s%u(", type_names[stub->result], stub->label->id);
  for (uint32_t i = 0; i < stub->parameter_count; i++)
    g_string_append_printf(head, "%s%s a%u", i ? ", " : "", access_names[stub->parameters[i]], i);
  WRITE("RP_PUBLIC %s) __asm__(\"%s\");\n%s) {\n", head->str, stub->label->name, head->str);
  WRITE("  RpWord result = rp_call_export((const void *)s%u, (RpWord[]){", stub->record->id);
  for (uint32_t i = 0; i < stub->parameter_count; i++)
    WRITE(stub->parameters[i] > RP_ACCESS_WORD ? "rp_pack_%s(a%u), " : "%.0sa%u, ",
          access_names[stub->parameters[i]], i);
  WRITE("0});\n");
  if (stub->result != RP_TYPE_VOID)
    WRITE(stub->result == RP_TYPE_WORD ? "  return result;\n" : "  return rp_unpack_%s(result);\n",
          type_names[stub->result]);
  WRITE("}\n");
}

char *rp_write_c(const RpMachineModule *module) {
  GString *out = g_string_new("#include \"reprise/machine.h\"\n\n");
  for (guint i = 0; i < module->labels->len; i++)
    declare_label(out, module->labels->pdata[i]);
  for (guint i = 0; i < module->export_stubs->len; i++)
    write_export_stub(out, module->export_stubs->pdata[i]);
  for (guint i = 0; i < module->data->len; i++)
    write_data(out, module->data->pdata[i]);
  for (guint i = 0; i < module->procedures->len; i++)
    write_procedure(out, i, module->procedures->pdata[i]);
  return g_string_free(out, false);
}
