// Note [Interface text]. The text is copied once and split in place.
#include <string.h>

#include "stg/check/interface.h"
#include "stg/ir/format.h"
#include "stg/parse/syntax.h"

typedef struct Line {
  char *kind, *params, *results, *detail, *name;
} Line;

typedef struct Reader {
  RpArena *arena;
  char *remaining_text;
  RpInterface *interface;
} Reader;

static bool is_rep_string(const char *reps) {
  return !reps[strspn(reps, "pewafdv")];
}

static bool read_line(Reader *reader, Line *line) {
  char *fields = strsep(&reader->remaining_text, "\n");
  line->kind = strsep(&fields, "\t");
  line->params = strsep(&fields, "\t");
  line->results = strsep(&fields, "\t");
  line->detail = strsep(&fields, "\t");
  line->name = fields;
  if (!reader->remaining_text || !line->name)
    return false;
  if (strchr(line->name, '\\'))
    line->name = rp_arena_own(reader->arena, g_strcompress(line->name), g_free);
  if (strcmp(line->results, "?") == 0 && *line->kind == RP_EXPORT_FUNCTION)
    line->results = nullptr;
  return is_rep_string(line->params) && (!line->results || is_rep_string(line->results)) &&
         g_utf8_validate(line->name, -1, nullptr);
}

static RpExport *add_export(Reader *reader, const Line *line) {
  RpExport *export = RP_NEW(reader->arena, RpExport, 1);
  *export = (RpExport){.kind = (RpExportKind)*line->kind,
                       .name = line->name,
                       .params = line->params,
                       .results = line->results};
  g_hash_table_insert(reader->interface->exports, line->name, export);
  return export;
}

static bool read_type(Reader *reader, const Line *header) {
  guint64 count;
  if (!g_ascii_string_to_unsigned(header->detail, 10, 1, RP_MAX_CONSTRUCTORS, &count, nullptr))
    return false;
  RpDataType *type = RP_NEW(reader->arena, RpDataType, 1);
  *type = (RpDataType){header->name, nullptr, RP_NEW(reader->arena, RpConstructor, count),
                       (uint32_t)count};
  for (uint32_t i = 0; i < count; i++) {
    Line line;
    if (!read_line(reader, &line) || *line.kind != RP_EXPORT_CONSTRUCTOR)
      return false;
    type->constructors[i] = (RpConstructor){line.name, type, i, line.params};
    if (!*line.detail)
      add_export(reader, &line)->constructor = &type->constructors[i];
  }
  return true;
}

static bool read_letter(const char **cursor, unsigned last, unsigned *value) {
  *value = (unsigned)(*(*cursor)++ - 'a');
  return *value <= last;
}

static bool read_foreign(Reader *reader, const Line *line) {
  const char *cursor = line->detail;
  unsigned style, type;
  if (!read_letter(&cursor, RP_FOREIGN_PRIM, &style) || !read_letter(&cursor, RP_C_ADDRESS, &type))
    return false;
  RpForeign *foreign = RP_NEW(reader->arena, RpForeign, 1);
  *foreign = (RpForeign){.name = line->name,
                         .style = (RpForeignStyle)style,
                         .params = line->params,
                         .results = line->results,
                         .c_result = (RpCType)type};
  if (style != RP_FOREIGN_PRIM) {
    foreign->c_params = RP_NEW(reader->arena, RpCType, strlen(line->params));
    for (size_t i = 0; line->params[i]; i++) {
      if (!read_letter(&cursor, RP_C_OBJECTS, &type))
        return false;
      foreign->c_params[i] = (RpCType)type;
    }
  }
  foreign->symbol = *cursor ? cursor : nullptr;
  add_export(reader, line)->foreign = foreign;
  return !*cursor || rp_is_c_identifier(cursor);
}

static bool read_entry(Reader *reader) {
  Line line;
  if (!read_line(reader, &line))
    return false;
  switch (*line.kind) {
  case RP_EXPORT_TYPE:
    return read_type(reader, &line);
  case RP_EXPORT_FOREIGN:
    return read_foreign(reader, &line);
  case RP_EXPORT_FUNCTION:
    return *add_export(reader, &line)->params;
  case RP_EXPORT_CONSTANT:
    return strlen(add_export(reader, &line)->results) == 1;
  default:
    return false;
  }
}

const RpInterface *rp_interface_read(RpArena *arena, const char *text, size_t length) {
  char *copy = rp_arena_own(arena, g_strndup(text, length), g_free);
  if (!copy || strlen(copy) != length || !g_str_has_prefix(copy, RP_INTERFACE_FIRST_LINE))
    return nullptr;
  Reader reader = {arena, copy + strlen(RP_INTERFACE_FIRST_LINE), RP_NEW(arena, RpInterface, 1)};
  reader.interface->exports = rp_arena_table_new(arena, g_str_hash, g_str_equal);
  while (strcmp(reader.remaining_text, RP_INTERFACE_LAST_LINE) != 0)
    if (!read_entry(&reader))
      return nullptr;
  return reader.interface;
}
