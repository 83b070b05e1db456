// Compiles Lull, a small lazy language, to STG: docs/hosting.md.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "reader.h"

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

typedef enum Meaning { BOXED, UNBOXED, FUNCTION, FOREIGN } Meaning;

typedef struct Scope {
  const struct Scope *outer;
  const char *name;
  Meaning meaning;
  const Node *parameters; // of a function, after its name; or the types of a foreign one
} Scope;

// There are two translations of an expression: to a pointer, and to a machine integer.
typedef void Translation(FILE *out, const Scope *scope, const Node *node);
static Translation boxed, unboxed;

// ---- Names and positions

static void quoted(FILE *out, const char *text) {
  for (; *text; text++)
    fprintf(out, (unsigned char)*text < ' ' || strchr("\\`\"", *text) ? "\\x%02x" : "%c", *text);
}

// The prefix keeps the user's names apart from all others: $ for a value, and $w for a worker.
static void name(FILE *out, const char *prefix, const Node *node) {
  fprintf(out, " `%s", prefix);
  quoted(out, node->name);
  fputs("`", out);
}

static void position(FILE *out, const Node *node) {
  fputs(" @\"", out);
  quoted(out, node->file);
  fprintf(out, "\":%d:%d", node->line, node->column);
}

static const Scope *find(const Scope *scope, const Node *node) {
  while (scope && strcmp(scope->name, node->name) != 0)
    scope = scope->outer;
  return scope;
}

static const Scope *extend(const Scope *outer, const Node *node, Meaning meaning,
                           const Node *parameters) {
  if (node->kind != NAME)
    fail(node, "expected a name");
  Scope *scope = allocate(NULL, sizeof(Scope));
  *scope = (Scope){outer, node->name, meaning, parameters};
  return scope;
}

static const Scope *binder(FILE *out, const Scope *scope, const Node *node, bool may_unbox) {
  if (node->unboxed && !may_unbox)
    fail(node, "only a parameter of a definition can be unboxed");
  name(out, "$", node);
  fputs(node->unboxed ? "::word" : "", out);
  return extend(scope, node, node->unboxed ? UNBOXED : BOXED, NULL);
}

// The names from `first` on. A function without parameters takes ().
static const Scope *binders(FILE *out, const Scope *scope, const Node *list, int first) {
  if (list->kind != LIST)
    fail(list, "expected a list of parameters");
  const Scope *outer = scope;
  for (int i = first; i < list->count; i++) {
    if (find(scope, list->items[i]) != find(outer, list->items[i]))
      fail(list->items[i], "two parameters have this name");
    scope = binder(out, scope, list->items[i], first > 0);
  }
  fputs(list->count == first ? " ()" : "", out);
  return scope;
}

// ---- Special forms

static const char *head(const Node *node) {
  return node->count ? node->items[0]->name : "";
}

static void expect_operands(const Node *node, int count) {
  if (node->count != count + 1)
    fail(node->items[0], "wrong number of operands");
}

// In a form's STG, each of these codes stands for the operand whose digit follows it.
//   %  boxed     ~  unboxed     ^  a binder     &  a list of binders
// A binder's scope is the rest of the text.
typedef struct Form {
  const char *keyword;
  int operand_count;
  bool is_unboxed;
  const char *stg;
} Form;

static const Form forms[] = {
    {"+", 2, true, "~1 +#~2"},
    {"-", 2, true, "~1 -#~2"},
    {"*", 2, true, "~1 *#~2"},
    {"/", 2, true, " divide~1~2"},
    {"=", 2, true, "~1 ==#~2"},
    {"<", 2, true, "~1 <#~2"},
    {"if", 3, false, " if~1 then%2 else%3"},
    {"fn", 2, false, " \\&1 ->%2"},
    {"let", 3, false, " let {^1 =%2 } in%3"},
    {"let!", 3, false, " case%2 of { !^1 ->%3 }"},
    {"catch", 3, false, " attempt (\\() ->%1) (\\^2 ->%3)"},
    {"handle", 3, false, " handle (\\() ->%1) (\\&2 ->%3)"},
};

static const Form *find_form(const Node *node) {
  for (size_t i = 0; i < COUNT(forms); i++)
    if (strcmp(forms[i].keyword, head(node)) == 0)
      return &forms[i];
  return NULL;
}

static void special_form(FILE *out, const Scope *scope, const Node *node) {
  const Form *form = find_form(node);
  expect_operands(node, form->operand_count);
  for (const char *text = form->stg; *text; text++) {
    char code = *text;
    const Node *operand = strchr("%~^&", code) ? node->items[*++text - '0'] : NULL;
    if (!operand)
      fputc(code, out);
    else if (code == '^')
      scope = binder(out, scope, operand, false);
    else if (code == '&')
      scope = binders(out, scope, operand, 0);
    else
      (code == '%' ? boxed : unboxed)(out, scope, operand);
  }
}

// Each statement is evaluated, and that is when its effects happen.
static void sequence(FILE *out, const Scope *scope, const Node *node) {
  if (node->count == 1)
    fail(node->items[0], "wrong number of operands");
  fputs(" do {", out);
  for (int i = 1; i < node->count; i++) {
    fputs(i < node->count - 1 ? "\n  !_ <-" : "\n ", out);
    boxed(out, scope, node->items[i]);
    fputs(i < node->count - 1 ? ";" : " }", out);
  }
}

// ---- Expressions

static Meaning meaning_of(const Scope *scope, const Node *node) {
  const Scope *found = node->kind == NAME ? find(scope, node) : NULL;
  if (node->kind == NAME && !found)
    fail(node, "not defined");
  return found ? found->meaning : BOXED;
}

// A call of a definition with all its arguments goes straight to the worker.
static void call(FILE *out, const Scope *scope, const Node *node) {
  const Node *function = node->items[0];
  Meaning meaning = meaning_of(scope, function);
  const Node *parameters = meaning >= FUNCTION ? find(scope, function)->parameters : NULL;
  if (meaning == FOREIGN)
    expect_operands(node, parameters->count);
  bool is_direct = meaning == FOREIGN || (parameters && parameters->count == node->count);
  if (is_direct)
    name(out, "$w ", function);
  else
    boxed(out, scope, function);
  for (int i = 1; i < node->count; i++) {
    bool is_raw = is_direct && (meaning == FOREIGN || parameters->items[i]->unboxed);
    (is_raw ? unboxed : boxed)(out, scope, node->items[i]);
  }
  fputs(node->count == 1 ? " ()" : "", out);
}

// Whether the expression's natural result is a machine integer.
static bool is_unboxed(const Scope *scope, const Node *node) {
  if (node->kind != LIST)
    return node->kind == NUMBER || meaning_of(scope, node) == UNBOXED;
  if (!node->count)
    fail(node, "expected a function or a keyword");
  if (find_form(node))
    return find_form(node)->is_unboxed;
  return strcmp(head(node), "do") != 0 && meaning_of(scope, node->items[0]) == FOREIGN;
}

static void natural(FILE *out, const Scope *scope, const Node *node) {
  if (node->kind == NUMBER) {
    fprintf(out, " %" PRId64 "#", node->number);
  } else if (node->kind == NAME) {
    if (meaning_of(scope, node) == FOREIGN)
      fail(node, "a foreign function can only be called");
    name(out, "$", node);
  } else {
    fputs(" (", out);
    position(out, node);
    (find_form(node)                 ? special_form
     : strcmp(head(node), "do") == 0 ? sequence
                                     : call)(out, scope, node);
    fputs(")", out);
  }
}

static void boxed(FILE *out, const Scope *scope, const Node *node) {
  bool needs_box = is_unboxed(scope, node);
  fputs(needs_box ? " (Number" : "", out);
  natural(out, scope, node);
  fputs(needs_box ? ")" : "", out);
}

// Lull has no types, so this `case` is also its check that it has a number.
static void unboxed(FILE *out, const Scope *scope, const Node *node) {
  bool has_box = !is_unboxed(scope, node);
  if (has_box) {
    fputs(" (", out);
    position(out, node);
    fputs(" case", out);
  }
  natural(out, scope, node);
  fputs(has_box ? " of { Number n -> n })" : "", out);
}

// ---- Declarations

// The worker takes unboxed parameters as they are. The wrapper is the function as a value.
static void function(FILE *out, const Scope *scope, const Node *parameters, const Node *body) {
  name(out, "$w ", parameters->items[0]);
  const Scope *inner = binders(out, scope, parameters, 1);
  fputs(" =", out);
  boxed(out, inner, body);
  fputs(";\n", out);

  name(out, "$", parameters->items[0]);
  for (int i = 1; i < parameters->count; i++)
    fprintf(out, " x%d", i);
  fputs(parameters->count == 1 ? " () =" : " =", out);
  position(out, parameters);
  name(out, "$w ", parameters->items[0]);
  for (int i = 1; i < parameters->count; i++)
    fprintf(out, parameters->items[i]->unboxed ? " (case x%d of { Number n -> n })" : " x%d", i);
  fputs(parameters->count == 1 ? " ()" : "", out);
}

static const char *c_type(const Node *node) {
  if (strcmp(node->name, "int") != 0 && strcmp(node->name, "long") != 0)
    fail(node, "expected int or long");
  return node->name[0] == 'i' ? "int32" : "int64";
}

static void foreign(FILE *out, const Node *symbol, const Node *parameters, const Node *result) {
  if (parameters->kind != LIST)
    fail(parameters, "expected a list of types");
  fputs("foreign", out);
  name(out, "$w ", symbol);
  fputs(" (", out);
  for (int i = 0; i < parameters->count; i++)
    fprintf(out, "%s%s", i ? ", " : "", c_type(parameters->items[i]));
  fprintf(out, ") -> %s = \"", c_type(result));
  quoted(out, symbol->name);
  fputs("\"", out);
}

static const Scope *declare(const Scope *scope, const Node *node) {
  bool is_foreign = strcmp(head(node), "foreign") == 0;
  if (!is_foreign && strcmp(head(node), "define") != 0)
    fail(node, "expected (define ...) or (foreign ...)");
  expect_operands(node, is_foreign ? 3 : 2);
  const Node *signature = node->items[1];
  const Node *declared = signature->count && !is_foreign ? signature->items[0] : signature;
  if (find(scope, declared))
    fail(declared, "already defined");
  if (is_foreign)
    return extend(scope, declared, FOREIGN, node->items[2]);
  return extend(scope, declared, signature->count ? FUNCTION : BOXED, signature);
}

static void declaration(FILE *out, const Scope *scope, const Node *node) {
  const Node *signature = node->items[1];
  if (strcmp(head(node), "foreign") == 0) {
    foreign(out, signature, node->items[2], node->items[3]);
  } else if (signature->kind == LIST) {
    function(out, scope, signature, node->items[2]);
  } else {
    binder(out, scope, signature, false);
    fputs(" =", out);
    boxed(out, scope, node->items[2]);
  }
  fputs(";\n", out);
}

static void program(FILE *out, const Node *declarations) {
  static const char *const built_in[] = {"nil",  "cons",  "nil?",  "head",
                                         "tail", "print", "throw", "perform"};
  const Scope *scope = NULL;
  for (size_t i = 0; i < COUNT(built_in); i++)
    scope = extend(scope, &(Node){.kind = NAME, .name = built_in[i]}, BOXED, NULL);
  for (int i = 0; i < declarations->count; i++)
    scope = declare(scope, declarations->items[i]);
  if (!find(scope, &(Node){.name = "main"}))
    fail(declarations, "there is no (define (main) ...)");
  fputs("import no Prelude;\nimport Lull;\nmain = `$main`;\n", out);
  for (int i = 0; i < declarations->count; i++)
    declaration(out, scope, declarations->items[i]);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("Usage: lull FILE.lull >FILE.stg\n", stderr);
    return 2;
  }
  // The output is buffered, so that an error leaves stdout empty.
  char *text;
  size_t size_bytes;
  FILE *out = open_memstream(&text, &size_bytes);
  if (!out)
    abort();
  program(out, read_program(argv[1]));
  if (fclose(out) == 0 && fputs(text, stdout) != EOF && fflush(stdout) == 0)
    return EXIT_SUCCESS;
  perror("lull");
  return EXIT_FAILURE;
}
