// Prints a syntax tree as STG source that parses back to the same tree.
#include <string.h>

#include "stg/ir/format.h"
#include "stg/parse/syntax.h"

typedef struct Printer {
  GString *out;
  unsigned depth;
  const RpPosition *origin;
} Printer;

static void print_node(Printer *printer, const RpNode *node);

static void print_text(Printer *printer, const char *text) {
  g_string_append(printer->out, text);
}

static void print_on_new_line(Printer *printer, const char *text) {
  rp_format_line(printer->out, printer->depth);
  print_text(printer, text);
}

// Returns the origin that the caller must restore.
static const RpPosition *print_origin(Printer *printer, const RpPosition *origin) {
  const RpPosition *outer = printer->origin;
  if (origin && origin != outer) {
    print_text(printer, "@");
    rp_format_quoted(printer->out, '"', origin->file, strlen(origin->file));
    g_string_append_printf(printer->out, ":%u:%u", origin->line, origin->column);
    if (origin->function) {
      print_text(printer, ":");
      rp_format_quoted(printer->out, '"', origin->function, strlen(origin->function));
    }
    print_text(printer, " ");
    printer->origin = origin;
  }
  return outer;
}

static void print_binder(Printer *printer, const RpBinder *binder) {
  if (!binder->name && binder->rep == RP_REP_VOID) {
    print_text(printer, "()");
    return;
  }
  print_text(printer, binder->rep == RP_REP_EVALUATED ? "!" : "");
  if (binder->name)
    rp_format_name(printer->out, nullptr, binder->name->text, false);
  else
    print_text(printer, "_");
  if (binder->rep && binder->rep != RP_REP_EVALUATED)
    g_string_append_printf(printer->out, "::%s", rp_get_rep_name(binder->rep));
}

static void print_binders(Printer *printer, RpBinders binders, const char *first,
                          const char *rest) {
  for (uint32_t i = 0; i < binders.count; i++) {
    print_text(printer, i ? rest : first);
    print_binder(printer, binders.items[i]);
  }
}

static void print_reference(Printer *printer, const RpReference *reference) {
  rp_format_name(printer->out, reference->qualifier ? reference->qualifier->text : nullptr,
                 reference->name->text, reference->is_constructor);
}

static void print_literal_pattern(Printer *printer, const RpCaseArm *arm) {
  if (arm->constructor && strcmp(arm->constructor->reference.name->text, "C#") == 0) {
    g_string_append_printf(printer->out, "'\\u{%x}'", (unsigned)arm->literal.word);
    return;
  }
  rp_format_literal(printer->out, arm->literal);
  while (arm->constructor && printer->out->str[printer->out->len - 1] == '#')
    g_string_truncate(printer->out, printer->out->len - 1);
}

static void print_pattern(Printer *printer, const RpCaseArm *arm) {
  if (arm->kind == RP_PATTERN_LITERAL) {
    print_literal_pattern(printer, arm);
  } else if (arm->kind == RP_PATTERN_BINDER) {
    print_binder(printer, arm->binders.items[0]);
  } else if (arm->kind == RP_PATTERN_TUPLE) {
    print_text(printer, "(#");
    print_binders(printer, arm->binders, " ", ", ");
    print_text(printer, " #)");
  } else {
    const RpReference *name = &arm->constructor->reference;
    if (name->is_constructor || name->qualifier)
      print_reference(printer, name);
    else
      rp_format_quoted(printer->out, '`', name->name->text, strlen(name->name->text));
    print_binders(printer, arm->binders, " ", " ");
  }
}

static void print_definition(Printer *printer, const RpDefinition *definition) {
  const RpPosition *outer = print_origin(printer, definition->origin);
  print_text(printer, definition->once ? "once " : "");
  print_binder(printer, definition->binder);
  print_binders(printer, definition->params, " ", " ");
  if (definition->stated_results) {
    print_text(printer, " -> ");
    rp_format_results(printer->out, definition->stated_results);
  }
  print_text(printer, " = ");
  print_node(printer, definition->body);
  print_text(printer, ";");
  printer->origin = outer;
}

static void print_argument(Printer *printer, const RpNode *node) {
  bool is_delimited = node->kind == RP_NODE_NAME || node->kind == RP_NODE_LITERAL ||
                      node->kind == RP_NODE_LIST || node->kind == RP_NODE_TUPLE;
  bool is_bare = is_delimited && (!node->origin || node->origin == printer->origin);
  print_text(printer, is_bare ? "" : "(");
  print_node(printer, node);
  print_text(printer, is_bare ? "" : ")");
}

static void print_items(Printer *printer, const char *open, RpNodes items, const char *close) {
  print_text(printer, open);
  for (uint32_t i = 0; i < items.count; i++) {
    print_text(printer, i ? ", " : "");
    print_node(printer, items.items[i]);
  }
  print_text(printer, close);
}

static void print_let(Printer *printer, const RpNode *node) {
  print_text(printer, node->kind == RP_NODE_LET ? "let {" : "join {");
  printer->depth++;
  for (uint32_t i = 0; i < node->let.definitions.count; i++) {
    print_on_new_line(printer, "");
    print_definition(printer, node->let.definitions.items[i]);
  }
  printer->depth--;
  print_on_new_line(printer, "} in ");
  print_node(printer, node->let.body);
}

static void print_statements(Printer *printer, const RpNode *node) {
  print_text(printer, "do {");
  printer->depth++;
  do {
    const RpCaseArm *arm = node->match.arms.items[0];
    print_on_new_line(printer, "");
    const RpPosition *outer = print_origin(printer, node->origin);
    if (!node->match.rejects_action) {
      print_pattern(printer, arm);
      print_text(printer, " <- ");
    }
    print_node(printer, node->match.scrutinee);
    print_text(printer, ";");
    printer->origin = outer;
    node = arm->body;
  } while (node->kind == RP_NODE_CASE && node->match.is_statement);
  print_on_new_line(printer, "");
  print_node(printer, node);
  printer->depth--;
  print_on_new_line(printer, "}");
}

static void print_case(Printer *printer, const RpCase *match) {
  print_text(printer, "case ");
  print_node(printer, match->scrutinee);
  if (match->binder) {
    print_text(printer, " as ");
    print_binder(printer, match->binder);
  }
  print_text(printer, " of {");
  printer->depth++;
  for (uint32_t i = 0; i < match->arms.count; i++) {
    print_on_new_line(printer, "");
    print_pattern(printer, match->arms.items[i]);
    print_text(printer, " -> ");
    print_node(printer, match->arms.items[i]->body);
    print_text(printer, ";");
  }
  printer->depth--;
  print_on_new_line(printer, "}");
}

static void print_node(Printer *printer, const RpNode *node) {
  if (node->kind == RP_NODE_CASE && node->match.is_statement) {
    print_statements(printer, node);
    return;
  }
  const RpPosition *outer = print_origin(printer, node->origin);
  switch (node->kind) {
  case RP_NODE_NAME:
    print_reference(printer, &node->reference);
    break;
  case RP_NODE_LITERAL:
    rp_format_literal(printer->out, node->literal);
    break;
  case RP_NODE_APPLY:
    print_argument(printer, node->apply.head);
    for (uint32_t i = 0; i < node->apply.args.count; i++) {
      print_text(printer, " ");
      print_argument(printer, node->apply.args.items[i]);
    }
    break;
  case RP_NODE_LAMBDA:
    print_binders(printer, node->lambda->params, "\\", " ");
    print_text(printer, " -> ");
    print_node(printer, node->lambda->body);
    break;
  case RP_NODE_LIST:
    print_items(printer, "[", node->list.elements, "]");
    break;
  case RP_NODE_TUPLE:
    print_items(printer, node->components.count ? "(# " : "(#", node->components, " #)");
    break;
  case RP_NODE_LET:
  case RP_NODE_JOIN:
    print_let(printer, node);
    break;
  case RP_NODE_CASE:
    print_case(printer, &node->match);
    break;
  case RP_NODE_IF:
    print_text(printer, "if ");
    print_node(printer, node->conditional.condition);
    print_text(printer, " then ");
    print_node(printer, node->conditional.when_true);
    print_text(printer, " else ");
    print_node(printer, node->conditional.when_false);
    break;
  }
  printer->origin = outer;
}

static void print_header(Printer *printer, const RpSyntax *syntax) {
  print_text(printer, "module ");
  rp_format_module(printer->out, rp_syntax_get_module_name(syntax));
  if (syntax->exports) {
    print_text(printer, " (");
    for (unsigned i = 0; i < syntax->exports->len; i++) {
      const char *name = ((const RpLocatedName *)syntax->exports->pdata[i])->name->text;
      print_text(printer, i ? ", " : "");
      rp_format_name(printer->out, nullptr, name, rp_is_capitalised(name));
    }
    print_text(printer, ")");
  }
  print_text(printer, syntax->hides_prelude ? ";\nimport no Prelude;\n" : ";\n");
  for (unsigned i = 0; i < syntax->imports->len; i++) {
    RpImportDeclaration import = g_array_index(syntax->imports, RpImportDeclaration, i);
    print_text(printer, import.qualified ? "import qualified " : "import ");
    rp_format_module(printer->out, import.module.name->text);
    print_text(printer, ";\n");
  }
}

char *rp_syntax_print(const RpSyntax *syntax) {
  Printer printer = {.out = g_string_new(nullptr)};
  print_header(&printer, syntax);
  for (unsigned i = 0; i < syntax->types->len; i++) {
    print_text(&printer, "\n");
    rp_format_data_type(printer.out, &((const RpDataDeclaration *)syntax->types->pdata[i])->type);
    print_text(&printer, "\n");
  }
  for (unsigned i = 0; i < syntax->foreigns->len; i++) {
    print_text(&printer, "\n");
    rp_format_foreign(printer.out,
                      &((const RpForeignDeclaration *)syntax->foreigns->pdata[i])->foreign);
    print_text(&printer, "\n");
  }
  for (unsigned i = 0; i < syntax->definitions->len; i++) {
    print_text(&printer, "\n");
    print_definition(&printer, syntax->definitions->pdata[i]);
    print_text(&printer, "\n");
  }
  return g_string_free(printer.out, false);
}
