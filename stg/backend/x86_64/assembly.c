#include "stg/backend/x86_64/assembly.h"

#include <stdarg.h>
#include <string.h>

static void append_number(GString *text, int64_t number) {
  char digits[sizeof "-9223372036854775808"];
  char *start = digits + sizeof digits;
  uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
  do
    *--start = (char)('0' + rest % 10);
  while (rest /= 10);
  if (number < 0)
    *--start = '-';
  g_string_append_len(text, start, digits + sizeof digits - start);
}

// `width` is one of the codes q, l, w and b.
static void append_register(GString *text, RpRegister reg, char width) {
  static const char widths[] = "qlwb";
  static const char *const names[][RP_R8] = {
      {"%rax", "%rcx", "%rdx", "%rbx", "%rsp", "%rbp", "%rsi", "%rdi"},
      {"%eax", "%ecx", "%edx", "%ebx", "%esp", "%ebp", "%esi", "%edi"},
      {"%ax", "%cx", "%dx", "%bx", "%sp", "%bp", "%si", "%di"},
      {"%al", "%cl", "%dl", "%bl", "%spl", "%bpl", "%sil", "%dil"}};
  if (reg < RP_R8) {
    g_string_append(text, names[strchr(widths, width) - widths][reg]);
    return;
  }
  append_number(g_string_append(text, rp_is_xmm(reg) ? "%xmm" : "%r"), reg % RP_XMM0);
  if (!rp_is_xmm(reg) && width != 'q')
    g_string_append_c(text, width == 'l' ? 'd' : width);
}

static void append_label(GString *text, const RpLabel *label) {
  if (label->name)
    g_string_append(text, label->name);
  else
    append_number(g_string_append(text, ".L"), label->id);
}

static void append_sum(GString *text, RpLocation location) {
  if (location.label)
    append_label(text, location.label);
  if (location.label && location.offset > 0)
    g_string_append_c(text, '+');
  if (location.offset || (!location.label && location.kind == RP_IMMEDIATE))
    append_number(text, location.offset);
}

static void append_location(GString *text, RpLocation location, char width) {
  if (location.kind == RP_IN_REGISTER) {
    append_register(text, location.base, width);
    return;
  }
  if (location.kind == RP_IMMEDIATE) {
    append_sum(g_string_append_c(text, '$'), location);
    return;
  }
  append_sum(text, location);
  g_string_append_c(text, '(');
  if (location.base != RP_NO_REGISTER)
    append_register(text, location.base, 'q');
  else if (location.index == RP_NO_REGISTER)
    g_string_append(text, "%rip");
  if (location.index != RP_NO_REGISTER) {
    append_register(g_string_append_c(text, ','), location.index, 'q');
    append_number(g_string_append_c(text, ','), 1 << location.scale);
  }
  g_string_append_c(text, ')');
}

// This function dominates the back end's run time, so it avoids printf.
void rp_write_line(RpAssembly *assembly, const char *format, ...) {
  GString *text = assembly->text;
  va_list arguments;
  va_start(arguments, format);
  for (const char *c = format; *c; c++) {
    if (*c != '%') {
      g_string_append_c(text, *c);
      continue;
    }
    switch (*++c) {
    case 'a':
      append_label(text, va_arg(arguments, const RpLabel *));
      break;
    case 'j':
      append_number(g_string_append(text, ".L"), va_arg(arguments, uint32_t));
      break;
    case 'd':
      append_number(text, va_arg(arguments, int64_t));
      break;
    case 's':
      g_string_append(text, va_arg(arguments, const char *));
      break;
    case 'A' ... 'Z':
      append_location(text, va_arg(arguments, RpLocation), g_ascii_tolower(*c));
      break;
    default:
      append_register(text, (RpRegister)va_arg(arguments, int), *c);
    }
  }
  va_end(arguments);
  g_string_append_c(text, '\n');
}

void rp_write_quoted(RpAssembly *assembly, RpBytes bytes) {
  GString *text = g_string_append_c(assembly->text, '"');
  for (size_t i = 0; i < bytes.length; i++) {
    unsigned char c = (unsigned char)bytes.data[i];
    if (g_ascii_isprint(c) && c != '"' && c != '\\')
      g_string_append_c(text, (char)c);
    else
      g_string_append_len(text, ((char[]){'\\', '0' + (c >> 6), '0' + (c >> 3 & 7), '0' + (c & 7)}),
                          4);
  }
  g_string_append(text, "\"\n");
}

void rp_write_position(RpAssembly *assembly, const RpPosition *position) {
  if (!assembly->options.debug_info || !position || !position->file ||
      position == assembly->position)
    return;
  assembly->position = position;
  int64_t id = GPOINTER_TO_UINT(g_hash_table_lookup(assembly->file_ids, position->file));
  if (!id) {
    id = g_hash_table_size(assembly->file_ids) + 1;
    g_hash_table_insert(assembly->file_ids, (void *)position->file, GUINT_TO_POINTER(id));
    append_number(g_string_append(assembly->text, ".file "), id);
    g_string_append_c(assembly->text, ' ');
    rp_write_quoted(assembly, (RpBytes){position->file, strlen(position->file)});
  }
  rp_write_line(assembly, ".loc %d %d %d", id, (int64_t)position->line, (int64_t)position->column);
}

void rp_declare_symbol(RpAssembly *assembly, const RpLabel *label, const char *type) {
  if (label->linkage != RP_LINK_PRIVATE)
    rp_write_line(assembly, ".globl %a", label);
  if (label->linkage == RP_LINK_EXPORTED)
    rp_write_line(assembly, ".hidden %a", label);
  if (label->name)
    rp_write_line(assembly, ".type %a,@%s", label, type);
}
