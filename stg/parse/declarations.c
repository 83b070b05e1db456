// The header, imports, data types and foreign functions.
#include <string.h>

#include "stg/ir/format.h"
#include "stg/parse/parser.h"

static RpLocatedName *parse_located_name(RpParser *parser) {
  RpNode *node = rp_parse_name(parser);
  if (node->reference.qualifier)
    rp_parser_fail(parser, node->location, "expected a name of this module, without a qualifier");
  RpLocatedName located_name = {node->reference.name, node->location};
  return rp_arena_copy(parser->arena, &located_name, sizeof located_name);
}

static void require_capitalised(RpParser *parser, const char *description) {
  if (!rp_parser_is_at(parser, RP_TOKEN_CONSTRUCTOR) && !rp_parser_is_at(parser, RP_TOKEN_QUOTED))
    rp_parser_fail_expected(
        parser, rp_arena_printf(parser->arena, "the capitalised name of a %s", description));
}

static RpLocatedName parse_module_name(RpParser *parser) {
  require_capitalised(parser, "module");
  const RpToken *token = parser->token++;
  const char *text = token->name->text;
  if (token->qualifier)
    text = rp_arena_printf(parser->arena, "%s.%s", token->qualifier->text, text);
  if (*text == '.' || g_str_has_suffix(text, ".") || strstr(text, "..") || strchr(text, '/'))
    rp_parser_fail(parser, token->location,
                   "a part of a module's name may not be empty or contain a `/`");
  return (RpLocatedName){rp_intern_name(parser->arena, parser->syntax, text), token->location};
}

static void parse_header(RpParser *parser) {
  parser->syntax->module = parse_module_name(parser);
  if (!rp_parser_accept(parser, RP_TOKEN_OPEN_PAREN))
    return;
  parser->syntax->exports = rp_arena_list_new(parser->arena);
  if (rp_parser_accept(parser, RP_TOKEN_CLOSE_PAREN))
    return;
  do
    g_ptr_array_add(parser->syntax->exports, parse_located_name(parser));
  while (rp_parser_continue_list(parser, RP_TOKEN_COMMA, RP_TOKEN_CLOSE_PAREN));
}

static void add_import(RpParser *parser, RpImportDeclaration import) {
  GArray *imports = parser->syntax->imports;
  if (import.module.name == parser->syntax->module.name)
    return;
  unsigned previous_position =
      GPOINTER_TO_UINT(g_hash_table_lookup(parser->imported, import.module.name));
  if (previous_position) {
    g_array_index(imports, RpImportDeclaration, previous_position - 1).qualified &=
        import.qualified;
    return;
  }
  g_array_append_val(imports, import);
  g_hash_table_insert(parser->imported, (void *)import.module.name, GUINT_TO_POINTER(imports->len));
}

static void parse_import(RpParser *parser) {
  bool hides_module = rp_parser_accept_word(parser, "no");
  bool qualified = !hides_module && rp_parser_accept_word(parser, "qualified");
  RpLocatedName module = parse_module_name(parser);
  if (!hides_module)
    add_import(parser, (RpImportDeclaration){module, qualified});
  else if (strcmp(module.name->text, RP_PRELUDE) == 0)
    parser->syntax->hides_prelude = true;
  else
    rp_parser_fail(parser, module.location, "only `Prelude` can follow `import no`");
}

void rp_parser_finish_imports(RpParser *parser) {
  RpSyntax *syntax = parser->syntax;
  const RpName *prelude = rp_intern_name(parser->arena, syntax, RP_PRELUDE);
  if (!syntax->hides_prelude && !g_hash_table_contains(parser->imported, prelude))
    add_import(parser, (RpImportDeclaration){{prelude, {1, 1}}, false});
  syntax->import_paths = RP_NEW(parser->arena, RpImport, syntax->imports->len);
  for (unsigned i = 0; i < syntax->imports->len; i++) {
    const char *name = g_array_index(syntax->imports, RpImportDeclaration, i).module.name->text;
    char *path = g_strdelimit(rp_arena_printf(parser->arena, "%s", name), ".", '/');
    syntax->import_paths[i] = (RpImport){name, path};
  }
}

static RpRep parse_stored_rep(RpParser *parser, const char *description) {
  RpSourceLocation location = parser->token->location;
  bool is_strict = rp_parser_accept_word(parser, "!");
  RpRep rep = rp_parse_rep(parser);
  if (is_strict && rep != RP_REP_POINTER)
    rp_parser_fail(parser, location, "only a ptr can be marked `!`");
  if (rep == RP_REP_VOID)
    rp_parser_fail(parser, location, "%s cannot be void", description);
  return is_strict ? RP_REP_EVALUATED : rep;
}

static const char *parse_fields(RpParser *parser) {
  unsigned list_start = parser->item_stack->len;
  while (rp_parser_is_at(parser, RP_TOKEN_VARIABLE) ||
         rp_parser_is_at(parser, RP_TOKEN_CONSTRUCTOR) || rp_parser_is_at_word(parser, "!")) {
    rp_parser_check_limit(parser, parser->item_stack->len - list_start, RP_MAX_FIELDS, "fields");
    rp_parser_push_item(parser, GINT_TO_POINTER(parse_stored_rep(parser, "a field")));
  }
  return rp_parser_pop_reps(parser, list_start);
}

typedef struct Constructor {
  RpLocatedName *located_name;
  const char *fields;
} Constructor;

static void parse_data(RpParser *parser) {
  require_capitalised(parser, "type");
  RpLocatedName *name = parse_located_name(parser);
  rp_parser_expect(parser, RP_TOKEN_EQUALS);
  unsigned list_start = parser->item_stack->len;
  do {
    rp_parser_check_limit(parser, parser->item_stack->len - list_start, RP_MAX_CONSTRUCTORS,
                          "constructors");
    require_capitalised(parser, "constructor");
    Constructor *constructor = RP_NEW(parser->arena, Constructor, 1);
    constructor->located_name = parse_located_name(parser);
    constructor->fields = parse_fields(parser);
    rp_parser_push_item(parser, constructor);
  } while (rp_parser_accept_word(parser, "|"));

  uint32_t count;
  Constructor **constructors = rp_parser_pop_items(parser, list_start, &count);
  RpDataDeclaration *data = RP_NEW(parser->arena, RpDataDeclaration, 1);
  data->location = name->location;
  data->type =
      (RpDataType){name->name->text, nullptr, RP_NEW(parser->arena, RpConstructor, count), count};
  data->constructors = RP_NEW(parser->arena, RpLocatedName *, count);
  for (uint32_t i = 0; i < count; i++) {
    data->constructors[i] = constructors[i]->located_name;
    data->type.constructors[i] = (RpConstructor){constructors[i]->located_name->name->text,
                                                 &data->type, i, constructors[i]->fields};
  }
  g_ptr_array_add(parser->syntax->types, data);
}

static RpForeignStyle parse_foreign_style(RpParser *parser) {
  if (rp_parser_accept(parser, RP_TOKEN_EXPORT))
    return RP_FOREIGN_EXPORT;
  bool is_safe = rp_parser_is_at_word(parser, "safe");
  if (!is_safe && !rp_parser_is_at_word(parser, "prim"))
    return RP_FOREIGN_UNSAFE;
  parser->token++;
  if (!rp_parser_is_at(parser, RP_TOKEN_OPEN_PAREN) || rp_parser_is_at_prefix_operator(parser))
    return is_safe ? RP_FOREIGN_SAFE : RP_FOREIGN_PRIM;
  parser->token--; // `safe` or `prim` is the function's name here.
  return RP_FOREIGN_UNSAFE;
}

static RpCType parse_c_type(RpParser *parser, RpCType first, RpCType last) {
  for (RpCType type = first; type <= last; type++)
    if (rp_parser_accept_word(parser, rp_get_c_type_name(type)))
      return type;
  rp_parser_fail_expected(
      parser,
      rp_arena_printf(parser->arena, "a C type (%sint8 to int64, uint8 to uint64, float, double%s)",
                      first == RP_C_VOID ? "void, " : "",
                      last == RP_C_OBJECTS ? ", addr, bytes or objects" : " or addr"));
}

static void parse_foreign_params(RpParser *parser, RpForeign *foreign) {
  RpCType types[RP_MAX_ARITY];
  RpCType last = foreign->style == RP_FOREIGN_EXPORT ? RP_C_ADDRESS : RP_C_OBJECTS;
  bool is_prim = foreign->style == RP_FOREIGN_PRIM;
  unsigned list_start = parser->item_stack->len, count = 0;
  rp_parser_expect(parser, RP_TOKEN_OPEN_PAREN);
  for (bool has_more = !rp_parser_accept(parser, RP_TOKEN_CLOSE_PAREN); has_more; count++) {
    rp_parser_check_limit(parser, count, RP_MAX_ARITY, "parameters");
    types[count] = is_prim ? RP_C_VOID : parse_c_type(parser, RP_C_INT8, last);
    RpRep rep = is_prim ? parse_stored_rep(parser, "a foreign function's parameter")
                        : rp_get_c_type_rep(types[count]);
    rp_parser_push_item(parser, GINT_TO_POINTER(rep));
    has_more = rp_parser_continue_list(parser, RP_TOKEN_COMMA, RP_TOKEN_CLOSE_PAREN);
  }
  foreign->params = rp_parser_pop_reps(parser, list_start);
  if (!is_prim)
    foreign->c_params = rp_arena_copy(parser->arena, types, count * sizeof(RpCType));
}

static const char *parse_symbol(RpParser *parser, const RpForeign *foreign) {
  const RpToken *token = parser->token;
  if (rp_parser_accept_word(parser, "dynamic")) {
    if (foreign->style == RP_FOREIGN_PRIM || foreign->style == RP_FOREIGN_EXPORT)
      rp_parser_fail(parser, token->location,
                     "a `foreign prim` or `foreign export` cannot be dynamic");
    if (foreign->params[0] != RP_REP_ADDRESS)
      rp_parser_fail(parser, token->location, "the first parameter of a dynamic call must be addr");
    return nullptr;
  }
  if (token->kind != RP_TOKEN_STRING)
    rp_parser_fail_expected(parser, "a C name in quotes, or `dynamic`");
  const RpBytes *symbol = token->literal.bytes;
  if (!rp_is_c_identifier(symbol->data) || strlen(symbol->data) != symbol->length)
    rp_parser_fail(parser, token->location, "a foreign symbol must be a C identifier");
  parser->token++;
  return symbol->data;
}

static void parse_foreign(RpParser *parser) {
  RpForeignDeclaration *declaration = RP_NEW(parser->arena, RpForeignDeclaration, 1);
  RpForeign *foreign = &declaration->foreign;
  foreign->style = parse_foreign_style(parser);
  if (rp_parser_is_at(parser, RP_TOKEN_CONSTRUCTOR))
    rp_parser_fail_expected(parser, "a variable");
  declaration->name = *parse_located_name(parser);
  foreign->name = declaration->name.name->text;
  parse_foreign_params(parser, foreign);
  rp_parser_expect(parser, RP_TOKEN_ARROW);
  if (foreign->style == RP_FOREIGN_PRIM) {
    foreign->results = rp_parse_results(parser);
  } else {
    foreign->c_result = parse_c_type(parser, RP_C_VOID, RP_C_ADDRESS);
    foreign->results =
        foreign->c_result == RP_C_VOID
            ? ""
            : rp_arena_printf(parser->arena, "%c", rp_get_c_type_rep(foreign->c_result));
  }
  rp_parser_expect(parser, RP_TOKEN_EQUALS);
  foreign->symbol = parse_symbol(parser, foreign);
  g_ptr_array_add(parser->syntax->foreigns, declaration);
}

static void parse_top_definition(RpParser *parser) {
  const RpToken *start = parser->token;
  if (start->kind != RP_TOKEN_VARIABLE && start->kind != RP_TOKEN_QUOTED &&
      start->kind != RP_TOKEN_ONCE && !rp_parser_is_at_word(parser, "!") &&
      !rp_parser_is_at_prefix_operator(parser))
    rp_parser_fail_expected(parser, "a declaration");
  if (start->kind == RP_TOKEN_ONCE || rp_parser_is_at_word(parser, "!"))
    rp_parser_fail(parser, start->location, "a top-level definition takes no `once` or `!`");
  g_ptr_array_add(parser->syntax->definitions, rp_parse_definition(parser, false));
}

void rp_parse_declaration(RpParser *parser, bool is_first) {
  rp_parse_origin(parser);
  if (rp_parser_is_at(parser, RP_TOKEN_MODULE) && !is_first)
    rp_parser_fail(parser, parser->token->location, "the module's header must come first");
  if (rp_parser_accept(parser, RP_TOKEN_MODULE))
    parse_header(parser);
  else if (rp_parser_accept(parser, RP_TOKEN_IMPORT))
    parse_import(parser);
  else if (rp_parser_accept(parser, RP_TOKEN_DATA))
    parse_data(parser);
  else if (rp_parser_accept(parser, RP_TOKEN_FOREIGN))
    parse_foreign(parser);
  else
    parse_top_definition(parser);
  rp_parser_expect(parser, RP_TOKEN_SEMICOLON);
  rp_parser_set_origin(parser, nullptr);
}
