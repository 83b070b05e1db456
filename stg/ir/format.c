#include "stg/ir/format.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_INDENT = 40 };

const char *const rp_keywords[] = {"as",      "case", "data",   "do",   "else", "export",
                                   "foreign", "if",   "import", "in",   "join", "let",
                                   "module",  "of",   "once",   "then", "_",    nullptr};
const char *const rp_reserved_operators[] = {"=", "->", "<-", "::", nullptr};

bool rp_is_operator_char(char c) {
  return c && strchr("!$%&*+-./:<=>?^|~#", c);
}

bool rp_starts_name(gunichar c) {
  return c < 0x80 ? g_ascii_isalpha(c) || c == '_' : g_unichar_isalpha(c);
}

bool rp_continues_name(gunichar c) {
  return c < 0x80 ? g_ascii_isalnum(c) || c == '_' || c == '\''
                  : g_unichar_isalnum(c) || g_unichar_ismark(c);
}

bool rp_is_capitalised(const char *name) {
  gunichar first = g_utf8_get_char(name);
  return g_unichar_isupper(first) || g_unichar_istitle(first);
}

bool rp_is_c_identifier(const char *text) {
  const char *end = text;
  while (g_ascii_isalnum(*end) || *end == '_')
    end++;
  return end > text && !*end && !g_ascii_isdigit(*text);
}

const char *rp_get_c_type_name(RpCType type) {
  static const char *const names[] = {"void",   "int8",   "int16",  "int32",  "int64",
                                      "uint8",  "uint16", "uint32", "uint64", "float",
                                      "double", "addr",   "bytes",  "objects"};
  return names[type];
}

RpRep rp_get_c_type_rep(RpCType type) {
  switch (type) {
  case RP_C_VOID:
    return RP_REP_VOID;
  case RP_C_FLOAT:
    return RP_REP_FLOAT;
  case RP_C_DOUBLE:
    return RP_REP_DOUBLE;
  case RP_C_ADDRESS:
    return RP_REP_ADDRESS;
  case RP_C_BYTES:
  case RP_C_OBJECTS:
    return RP_REP_EVALUATED;
  default:
    return RP_REP_WORD;
  }
}

void rp_format_line(GString *out, unsigned depth) {
  g_string_append_printf(out, "\n%*s", 2 * (int)MIN(depth, MAX_INDENT), "");
}

static char get_escape_letter(char c) {
  for (const char *escape = RP_ESCAPES; *escape; escape += 2)
    if (escape[1] == c)
      return escape[0];
  return 0;
}

void rp_format_quoted(GString *out, char quote, const char *text, size_t length) {
  bool is_text = g_utf8_validate_len(text, length, nullptr);
  g_string_append_c(out, quote);
  for (const char *c = text; c < text + length; c++) {
    bool is_plain = g_ascii_isprint(*c) ? *c != quote && *c != '\\' : is_text && (*c & 0x80);
    if (is_plain)
      g_string_append_c(out, *c);
    else if (get_escape_letter(*c))
      g_string_append_printf(out, "\\%c", get_escape_letter(*c));
    else
      g_string_append_printf(out, "\\x%02x", (unsigned char)*c);
  }
  g_string_append_c(out, quote);
}

static bool is_plain_name(const char *name) {
  if (!rp_starts_name(g_utf8_get_char(name)) || g_strv_contains(rp_keywords, name))
    return false;
  while (rp_continues_name(g_utf8_get_char(name)))
    name = g_utf8_next_char(name);
  return !name[strspn(name, "#")];
}

static bool is_plain_operator(const char *name) {
  const char *end = name;
  while (rp_is_operator_char(*end))
    end++;
  return end > name && !*end && *name != '#' && !strstr(name, "--") && strcmp(name, ":") != 0 &&
         !g_strv_contains(rp_reserved_operators, name);
}

void rp_format_name(GString *out, const char *module, const char *name, bool is_constructor) {
  if (module) {
    rp_format_module(out, module);
    g_string_append_c(out, '.');
  }
  if (is_plain_name(name) && rp_is_capitalised(name) == is_constructor)
    g_string_append(out, name);
  else if (!module && !is_constructor && is_plain_operator(name))
    g_string_append_printf(out, "(%s)", name);
  else
    rp_format_quoted(out, '`', name, strlen(name));
}

void rp_format_module(GString *out, const char *module) {
  g_auto(GStrv) parts = g_strsplit(module, ".", -1);
  for (char **part = parts; *part; part++) {
    g_string_append(out, part == parts ? "" : ".");
    rp_format_name(out, nullptr, *part, true);
  }
}

void rp_format_annotation(GString *out, RpRep rep) {
  if (!rp_rep_is_pointer(rep))
    g_string_append_printf(out, "::%s", rp_get_rep_name(rep));
}

static void format_real(GString *out, double value, const char *format, const char *suffix) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (isinf(value))
    g_strlcpy(text, value < 0 ? "-1e999" : "1e999", sizeof text);
  else
    g_ascii_formatd(text, sizeof text, format, value);
  g_string_append_printf(out, "%s%s%s", text, strpbrk(text, ".en") ? "" : ".0", suffix);
}

void rp_format_literal(GString *out, RpAtom literal) {
  switch (literal.kind) {
  case RP_ATOM_WORD:
    g_string_append_printf(out, "%" PRId64 "#", (int64_t)literal.word);
    break;
  case RP_ATOM_FLOAT:
    format_real(out, literal.real, "%.9g", "#");
    break;
  case RP_ATOM_DOUBLE:
    format_real(out, literal.real, "%.17g", "##");
    break;
  case RP_ATOM_BYTES:
    rp_format_quoted(out, '"', literal.bytes->data, literal.bytes->length);
    g_string_append_c(out, '#');
    break;
  case RP_ATOM_LABEL:
    g_string_append_printf(out, "&%s", literal.label);
    break;
  default:
    g_string_append(out, "()");
  }
}

static void format_rep(GString *out, const char *before, RpRep rep) {
  g_string_append_printf(out, "%s%s%s", before, rep == RP_REP_EVALUATED ? "!" : "",
                         rp_get_rep_name(rep));
}

void rp_format_results(GString *out, const char *results) {
  if (strlen(results) <= 1) {
    format_rep(out, "", *results ? (RpRep)*results : RP_REP_VOID);
    return;
  }
  for (const char *rep = results; *rep; rep++)
    format_rep(out, rep == results ? "(# " : ", ", (RpRep)*rep);
  g_string_append(out, " #)");
}

void rp_format_data_type(GString *out, const RpDataType *type) {
  g_string_append(out, "data ");
  rp_format_name(out, nullptr, type->name, true);
  for (uint32_t i = 0; i < type->constructor_count; i++) {
    g_string_append(out, i ? " | " : " = ");
    rp_format_name(out, nullptr, type->constructors[i].name, true);
    for (const char *field = type->constructors[i].fields; *field; field++)
      format_rep(out, " ", (RpRep)*field);
  }
  g_string_append_c(out, ';');
}

void rp_format_foreign(GString *out, const RpForeign *foreign) {
  static const char *const styles[] = {"", "safe ", "prim ", "export "};
  g_string_append_printf(out, "foreign %s", styles[foreign->style]);
  rp_format_name(out, nullptr, foreign->name, false);
  g_string_append(out, " (");
  for (size_t i = 0; foreign->params[i]; i++) {
    if (foreign->style == RP_FOREIGN_PRIM)
      format_rep(out, i ? ", " : "", (RpRep)foreign->params[i]);
    else
      g_string_append_printf(out, "%s%s", i ? ", " : "", rp_get_c_type_name(foreign->c_params[i]));
  }
  g_string_append(out, ") -> ");
  if (foreign->style == RP_FOREIGN_PRIM)
    rp_format_results(out, foreign->results);
  else
    g_string_append(out, rp_get_c_type_name(foreign->c_result));
  if (foreign->symbol)
    g_string_append_printf(out, " = \"%s\";", foreign->symbol);
  else
    g_string_append(out, " = dynamic;");
}
