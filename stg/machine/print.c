// The machine IR as text, for `reprise dump --stage=machine`.
#include <inttypes.h>

#include "reprise/object/object.h"
#include "stg/machine/machine.h"

static const char *const type_names[] = {"void", "word", "float", "double"};

static void print_lower_case(GString *out, const char *name) {
  for (; *name; name++)
    g_string_append_c(out, g_ascii_tolower(*name));
}

static void print_address(GString *out, const RpLabel *label, int64_t offset) {
  if (!label) {
    g_string_append_printf(out, ABS((double)offset) < 0x1p32 ? "%" PRId64 : "0x%" PRIx64, offset);
    return;
  }
  if (label->data && label->data->kind == RP_DATA_STRING) {
    g_autofree char *escaped = g_strescape(label->data->bytes.data, nullptr);
    g_string_append_printf(out, "\"%s\"", escaped);
  } else if (label->name) {
    g_string_append_printf(out, "@%s", label->name);
  } else {
    g_string_append_printf(out, "@%u", label->id);
  }
  if (offset)
    g_string_append_printf(out, "%+" PRId64, offset);
}

static void print_operand(GString *out, const RpValue *value) {
  if (value->id)
    g_string_append_printf(out, "%%%u", value->id);
  else if (value->opcode <= RP_OP_ADDRESS)
    print_address(out, value->label, value->offset);
  else
    print_lower_case(out, rp_get_opcode_name(value->opcode));
}

static void print_operands(GString *out, const RpValue *instruction, uint32_t first) {
  for (uint32_t i = first; i < instruction->operand_count; i++) {
    g_string_append(out, i ? ", " : " ");
    print_operand(out, instruction->operands[i]);
  }
}

static void print_access(GString *out, const RpValue *instruction) {
  static const char *const names[] = {"int8",   "uint8", "int16", "uint16", "int32",
                                      "uint32", "word",  "float", "double"};
  g_string_append_printf(out, " %s", names[instruction->access]);
  if (instruction->opcode == RP_OP_EXTEND) {
    print_operands(out, instruction, 0);
    return;
  }
  print_operand(g_string_append(out, " ["), instruction->operands[0]);
  if (instruction->operands[1]) {
    print_operand(g_string_append(out, " + "), instruction->operands[1]);
    g_string_append_printf(out, " * %u", 1U << instruction->scale);
  }
  g_string_append_printf(out, " + %" PRId64 "]", instruction->offset);
  print_operands(out, instruction, 2);
}

static void print_instruction(GString *out, const RpValue *instruction) {
#define LIST_NAME(name) #name,
  static const char *const conditions[] = {RP_CONDITIONS(LIST_NAME)};
  RpOpcode opcode = instruction->opcode;
  g_string_append(out, "    ");
  if (instruction->type != RP_TYPE_VOID)
    g_string_append_printf(out, "%%%u: %s = ", instruction->id, type_names[instruction->type]);
  print_lower_case(out, rp_get_opcode_name(opcode));
  if (opcode == RP_OP_COMPARE || opcode == RP_OP_BRANCH)
    print_lower_case(g_string_append_c(out, ' '), conditions[instruction->condition]);
  if (instruction->is_direct)
    g_string_append(out, " direct");
  if (opcode == RP_OP_EXTEND || (opcode >= RP_OP_LOAD && opcode <= RP_OP_ADD_TO_MEMORY))
    print_access(out, instruction);
  else
    print_operands(out, instruction, 0);
  if (opcode == RP_OP_SET_SP || opcode == RP_OP_SET_HP)
    g_string_append_printf(out, " + %" PRId64, instruction->offset);
  const RpBlock *block = instruction->block;
  for (uint32_t i = 0; !instruction->next && i < block->target_count; i++) {
    g_string_append(out, i ? ", " : " -> ");
    if (opcode == RP_OP_SWITCH && i + 1 < block->target_count)
      g_string_append_printf(out, "%" PRId64 ": ", (int64_t)instruction->cases[i]);
    g_string_append_printf(out, "b%u", block->targets[i]->id);
  }
  g_string_append_c(out, '\n');
}

static void print_descriptor(GString *out, const RpData *info) {
  RpDataWord layout = info->words[offsetof(RpInfo, reps) / sizeof(RpWord)];
  RpDataWord references = info->words[offsetof(RpInfo, static_references) / sizeof(RpWord)];
  print_address(g_string_append(out, ", info "), info->label, 0);
  print_address(g_string_append(out, ", layout "), layout.label, 0);
  if (references.label)
    print_address(g_string_append(out, ", references "), references.label,
                  (int64_t)references.offset);
}

static void print_block(GString *out, const RpBlock *block) {
  static const char *const entries[] = {"", "function", "direct", "thunk", "return", "resume"};
  g_string_append_printf(out, "  b%u(", block->id);
  for (uint32_t i = 0; i < block->parameter_count; i++) {
    print_operand(g_string_append(out, i ? ", " : ""), block->parameters[i]);
    g_string_append_printf(out, ": %s", type_names[block->parameters[i]->type]);
  }
  g_string_append(out, block->is_closed && !block->entry ? "): closed" : "):");
  if (block->entry) {
    g_string_append_printf(out, " %s entry ", entries[block->entry]);
    print_address(out, block->label, 0);
  }
  if (block->info)
    print_descriptor(out, block->info);
  g_string_append(out, block->is_cold ? " (cold)\n" : "\n");
  RP_FOR_EACH_INSTRUCTION(instruction, block) {
    print_instruction(out, instruction);
  }
}

static void print_data(GString *out, const RpData *data) {
  static const char *const kinds[] = {"info",    "object", "references", "record",
                                      "mutable", "export", "bytes"};
  g_string_append_printf(out, "%s ", kinds[data->kind]);
  print_address(out, data->label, -(int64_t)data->tag);
  for (size_t i = 0; i < data->word_count; i++)
    print_address(g_string_append(out, i ? ", " : " = "), data->words[i].label,
                  (int64_t)data->words[i].offset);
  if (data->kind == RP_DATA_BYTES)
    g_string_append_printf(out, ", %zu bytes", data->bytes.length);
  g_string_append_c(out, '\n');
}

char *rp_print_machine_module(const RpMachineModule *module) {
  GString *out = g_string_new(nullptr);
  for (guint i = 0; i < module->procedures->len; i++) {
    const RpProcedure *procedure = module->procedures->pdata[i];
    g_autofree char *name = g_strescape(procedure->position.function, nullptr);
    g_string_append_printf(out, "procedure \"%s\"\n", name);
    for (guint j = 0; j < procedure->blocks->len; j++)
      print_block(out, procedure->blocks->pdata[j]);
    g_string_append_c(out, '\n');
  }
  for (guint i = 0; i < module->export_stubs->len; i++) {
    const RpExportStub *stub = module->export_stubs->pdata[i];
    print_address(g_string_append(out, "stub "), stub->label, 0);
    print_address(g_string_append(out, " calls "), stub->record, 0);
    g_string_append_c(out, '\n');
  }
  for (guint i = 0; i < module->data->len; i++)
    if (((const RpData *)module->data->pdata[i])->kind != RP_DATA_STRING)
      print_data(out, module->data->pdata[i]);
  return g_string_free(out, false);
}
