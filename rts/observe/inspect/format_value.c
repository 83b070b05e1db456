#include "rts/observe/inspect/format_value.h"

#include <inttypes.h>
#include <stdarg.h>

#include "reprise/object/source.h"
#include "rts/base/decimal.h"
#include "rts/base/utf8.h"

RpShortString rp_format_short_string(const char *format, ...) {
  RpShortString string;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(string.text, sizeof string.text, format, arguments);
  va_end(arguments);
  return string;
}

RpShortString rp_format_counted_noun(size_t count, const char *noun) {
  return rp_format_short_string("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

RpShortString rp_format_code_location(const RpInfo *info) {
  RpSource source = rp_get_source(info);
  if (!source.file)
    return rp_format_short_string("%s", source.function);
  return rp_format_short_string("%s at %s:%u:%u", source.function, source.file, source.line,
                                source.column);
}

RpShortString rp_format_unboxed_value(RpRep rep, RpWord word) {
  if (rep == RP_REP_WORD)
    return rp_format_short_string("%" PRId64 "#", (int64_t)word);
  if (rep == RP_REP_ADDRESS)
    return rp_format_short_string("0x%" PRIx64 "#", (uint64_t)word);
  bool single = rep == RP_REP_FLOAT;
  char digits[RP_DECIMAL_SIZE];
  rp_decimal_format(digits, single ? rp_unpack_float(word) : rp_unpack_double(word), single);
  return rp_format_short_string("%s%s", digits, single ? "#" : "##");
}

// XML allows neither surrogates, which represent invalid UTF-8 bytes, nor U+FFFE and U+FFFF.
static bool is_printable(uint64_t character) {
  bool is_control = character < ' ' || (character >= 0x7f && character < 0xa0);
  bool is_surrogate = character >= 0xd800 && character < 0xe000;
  return !is_control && !is_surrogate && (character | 1) != 0xffff;
}

// Graphviz reads the label as XML, and then expands the backslashes in its text.
static const char *get_graph_escape(uint64_t character) {
  switch (character) {
  case '&':
    return "&amp;";
  case '<':
    return "&lt;";
  case '>':
    return "&gt;";
  case ']':
    return "&#93;";
  case '\\':
    return "\\\\";
  default:
    return nullptr;
  }
}

void rp_write_escaped_text(FILE *out, const char *text, bool in_graph) {
  for (const char *end = text + strlen(text); text < end;) {
    uint64_t character = rp_utf8_decode((const uint8_t *)text, (size_t)(end - text));
    size_t size = is_printable(character) ? rp_utf8_get_encoded_size(character) : 1;
    if (!is_printable(character))
      fprintf(out, "%sx%02x", in_graph ? get_graph_escape('\\') : "\\", (unsigned char)*text);
    else if (in_graph && get_graph_escape(character))
      fputs(get_graph_escape(character), out);
    else
      fwrite(text, 1, size, out);
    text += size;
  }
}
