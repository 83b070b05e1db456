// The lexer's numbers, characters, strings and quoted names.
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "stg/ir/format.h"
#include "stg/parse/lexer.h"

enum { MAX_CODE_POINT = 0x10ffff };

static bool is_digit(char c, bool is_hex) {
  return is_hex ? g_ascii_isxdigit(c) : g_ascii_isdigit(c);
}

static const char *skip_digits(const char *cursor, bool is_hex) {
  while (is_digit(*cursor, is_hex))
    cursor++;
  return cursor;
}

static const char *skip_fraction_and_exponent(const char *cursor, bool is_hex) {
  if (*cursor == '.' && is_digit(cursor[1], is_hex))
    cursor = skip_digits(cursor + 1, is_hex);
  if (g_ascii_tolower(*cursor) != (is_hex ? 'p' : 'e'))
    return cursor;
  const char *exponent = cursor + 1 + (cursor[1] == '+' || cursor[1] == '-');
  return g_ascii_isdigit(*exponent) ? skip_digits(exponent, false) : cursor;
}

// Uses strtof, because converting through a double would round twice.
static float read_float(const char *text) {
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  locale_t previous = uselocale(c_locale);
  float value = strtof(text, nullptr);
  uselocale(previous);
  freelocale(c_locale);
  return value;
}

static void read_floating_point(RpToken *token, const char *text, size_t hash_count) {
  token->kind = hash_count ? RP_TOKEN_UNBOXED : RP_TOKEN_DOUBLE;
  token->literal.kind = hash_count == 1 ? RP_ATOM_FLOAT : RP_ATOM_DOUBLE;
  token->literal.real = hash_count == 1 ? read_float(text) : g_ascii_strtod(text, nullptr);
}

static void read_integer(RpLexer *lexer, RpToken *token, const char *start, bool is_hex,
                         size_t hash_count) {
  bool negative = *start == '-';
  errno = 0;
  uint64_t magnitude = g_ascii_strtoull(start + negative, nullptr, is_hex ? 16 : 10);
  uint64_t limit = hash_count || is_hex ? UINT64_MAX : INT64_MAX;
  if (errno == ERANGE || magnitude > (negative ? (uint64_t)INT64_MAX + 1 : limit))
    rp_lexer_report_error(lexer, start, "this number does not fit in %s",
                          hash_count ? "a word" : "an Int");
  if (hash_count == 2)
    rp_lexer_report_error(lexer, start,
                          "a word has one `#`, and a double has a `.` or an exponent");
  token->kind = hash_count ? RP_TOKEN_UNBOXED : RP_TOKEN_INT;
  token->literal = (RpAtom){.kind = RP_ATOM_WORD, .word = negative ? -magnitude : magnitude};
}

void rp_lex_number(RpLexer *lexer, RpToken *token) {
  const char *start = lexer->cursor, *digits = start + (*start == '-');
  bool is_hex =
      digits[0] == '0' && g_ascii_tolower(digits[1]) == 'x' && g_ascii_isxdigit(digits[2]);
  const char *integer_end = skip_digits(is_hex ? digits + 2 : digits, is_hex);
  const char *end = skip_fraction_and_exponent(integer_end, is_hex);
  size_t hash_count = strspn(end, "#");
  lexer->cursor = end + hash_count;
  if (hash_count > 2 || rp_continues_name(g_utf8_get_char(lexer->cursor)))
    rp_lexer_report_error(lexer, start, "malformed number");
  else if (end == integer_end)
    read_integer(lexer, token, start, is_hex, hash_count);
  else
    read_floating_point(token, g_string_append_len(lexer->text, start, end - start)->str,
                        hash_count);
}

// The cursor is just after `\u`.
static gunichar read_code_point(RpLexer *lexer, const char *escape) {
  const char *digits = lexer->cursor + 1;
  const char *end = *lexer->cursor == '{' ? skip_digits(digits, true) : digits;
  if (end == digits || *end != '}') {
    rp_lexer_report_error(lexer, escape,
                          "`\\u` takes hexadecimal digits in braces, as in `\\u{3bb}`");
    return '?';
  }
  lexer->cursor = end + 1;
  uint64_t value = g_ascii_strtoull(digits, nullptr, 16);
  if (value <= MAX_CODE_POINT)
    return (gunichar)value;
  rp_lexer_report_error(lexer, escape, "the last character is `\\u{10ffff}`");
  return '?';
}

// The cursor is just after `\x`.
static gunichar read_byte(RpLexer *lexer, const char *escape) {
  const char *digits = lexer->cursor;
  if (!g_ascii_isxdigit(digits[0]) || !g_ascii_isxdigit(digits[1])) {
    rp_lexer_report_error(lexer, escape, "`\\x` takes two hexadecimal digits");
    return '?';
  }
  lexer->cursor += 2;
  return (gunichar)(g_ascii_xdigit_value(digits[0]) * 16 + g_ascii_xdigit_value(digits[1]));
}

// Reads one character or escape sequence. The caller has already found the closing quote.
static gunichar read_character(RpLexer *lexer) {
  const char *start = lexer->cursor;
  lexer->cursor = g_utf8_next_char(start);
  if (*start != '\\')
    return g_utf8_get_char(start);
  lexer->cursor = g_utf8_next_char(lexer->cursor);
  if (start[1] == 'u')
    return read_code_point(lexer, start);
  if (start[1] == 'x')
    return read_byte(lexer, start);
  if (start[1] == '0')
    return 0;
  for (const char *escape = RP_ESCAPES; *escape; escape += 2)
    if (escape[0] == start[1])
      return (gunichar)escape[1];
  rp_lexer_report_error(lexer, start, "unknown escape `%.*s`", (int)(lexer->cursor - start), start);
  return '?';
}

// Skips the opening quote and returns the address of the closing quote. If the line has none,
// reports an error, skips the line and returns NULL.
static const char *find_closing_quote(RpLexer *lexer, const char *description) {
  const char *start = lexer->cursor++, *end = lexer->cursor;
  for (; *end && !rp_is_line_end(end); end++) {
    if (*end == *start)
      return end;
    if (*end == '\\' && end[1] && !rp_is_line_end(end + 1))
      end++;
  }
  rp_lexer_report_error(lexer, start, "this %s has no closing quote", description);
  lexer->cursor = end;
  return nullptr;
}

static void read_text(RpLexer *lexer, const char *end, bool as_bytes) {
  while (lexer->cursor < end) {
    bool is_byte = as_bytes && lexer->cursor[0] == '\\' && lexer->cursor[1] == 'x';
    gunichar c = read_character(lexer);
    if (is_byte || c < 0x80)
      g_string_append_c(lexer->text, (char)c);
    else
      g_string_append_unichar(lexer->text, c);
  }
  lexer->cursor = end + 1;
}

void rp_lex_character(RpLexer *lexer, RpToken *token) {
  const char *start = lexer->cursor, *end = find_closing_quote(lexer, "character");
  if (!end)
    return;
  token->literal = (RpAtom){.kind = RP_ATOM_WORD, .word = read_character(lexer)};
  if (lexer->cursor != end)
    rp_lexer_report_error(lexer, start, "a character literal must contain exactly one character");
  token->kind = end[1] == '#' ? RP_TOKEN_UNBOXED : RP_TOKEN_CHAR;
  lexer->cursor = end + 1 + (end[1] == '#');
}

void rp_lex_string(RpLexer *lexer, RpToken *token) {
  const char *end = find_closing_quote(lexer, "string");
  if (!end)
    return;
  bool as_bytes = end[1] == '#';
  read_text(lexer, end, as_bytes);
  lexer->cursor += as_bytes;
  RpBytes *bytes = RP_NEW(lexer->arena, RpBytes, 1);
  bytes->length = lexer->text->len;
  bytes->data = rp_arena_copy(lexer->arena, lexer->text->str, bytes->length + 1);
  token->kind = as_bytes ? RP_TOKEN_UNBOXED : RP_TOKEN_STRING;
  token->literal = (RpAtom){.kind = RP_ATOM_BYTES, .bytes = bytes};
}

void rp_lex_quoted_name(RpLexer *lexer) {
  const char *start = lexer->cursor, *end = find_closing_quote(lexer, "name");
  if (!end)
    return;
  size_t start_length = lexer->text->len;
  read_text(lexer, end, false);
  size_t length = lexer->text->len - start_length;
  if (!length || !g_utf8_validate_len(lexer->text->str + start_length, length, nullptr))
    rp_lexer_report_error(lexer, start, "a name may not be empty, or contain a NUL or a surrogate");
}
