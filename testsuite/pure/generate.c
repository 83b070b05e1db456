// generate SEED COUNT: prints a well-typed, terminating STG program of COUNT random pure functions,
// which prints the result of each. A few expressions fail, to expose excess evaluation. The
// functions use random modules, which are printed first: each `module` line starts a file.
#include <glib.h>
#include <stdio.h>
#include <string.h>

// A word, a boxed Int, a list of those, a function from one to another, a double, and a
// boxed number that may be an Int or a Double.
static const char types[] = "wblfdn";

enum { MAX_DEPTH = 5, MAX_PARAMS = 9, MAX_GROUP_SIZE = 3, LIBRARY_COUNT = 2, LIBRARY_DEPTH = 2 };

// A variable, or with `params` a function or join point.
typedef struct Name {
  unsigned id;
  char type;
  char params[MAX_PARAMS + 1];
  bool is_callable;
  unsigned fuel;         // the variable that bounds the recursion, inside the function's own group
  unsigned tail_context; // for a join point
} Name;

typedef struct Generator {
  GRand *random;
  GArray *scope;
  unsigned last_id;
  unsigned tail_context;
} Generator;

typedef struct Form {
  char type; // `t` suits any
  const char *text;
} Form;

// `$w` is an expression of type w, and `@` one of the form's own type in tail position. `%w` binds
// a variable; with a `.` after it, its scope starts only after the next expression.
static const Form forms[] = {
    {'w', "($w +# $w)"},
    {'w', "($w *# 31# -# $w)"},
    {'w', "(quotInt# $w 3#)"},
    {'w', "($d <## $d)"},
    {'d', "($d +## int2Double# (and# $w 255#))"},
    {'b', "(I# $w)"},
    {'b', "($f $b)"},
    {'b', "(if and# $w 3# then $b else raise# 0)"},
    {'b', "(total $l)"},
    {'b', "($b + $b)"},
    {'b', "(div $b $b)"},
    {'b', "(mod $b 7)"},
    {'b', "(sum $l)"},
    {'b', "(length $l)"},
    {'b', "(foldl (step $f) $b $l)"},
    {'b', "(sum (map $f (filter odd (range 0 (mod $b 6)))))"},
    {'n', "($n + $n)"},
    {'n', "($n * $n - $b)"},
    {'n', "(max $n $n)"},
    {'n', "(D# $d)"},
    {'n', "(foldl (+) $n $l)"},
    {'l', "(range (mod $b 3) (mod $b 5))"},
    {'l', "(take (mod $b 4) $l ++ $l)"},
    {'t', "(if $n < $n then @ else @)"},
    {'t', "(if $n == $b then @ else @)"},
    {'t', "(if any (above $f) $l then @ else @)"},
    {'t', "(let %n. = $n in @)"},
    {'l', "($b : $l)"},
    {'l', "(map $f $l)"},
    {'l', "[$b, $b]"},
    {'f', "(\\%b -> $b)"},
    {'f', "(plus $b)"},
    {'f', "halve"},
    {'f', "($f . $f)"},
    {'f', "(shifted $b)"},
    {'b', "(shifted $b $b)"},
    {'f', "(method twoSteps)"},
    {'b', "(repeatedly halving $b $l)"},
    {'b', "(repeatedly twoSteps $b $l)"},
    {'t', "(if and# $w 1# then @ else @)"},
    {'t', "(if (if $w <# $w then True else False) then @ else @)"},
    {'t', "(case and# $w 3# of { 0# -> @; 2# -> @; _ -> @ })"},
    {'t', "(case $b of { I# %w -> @ })"},
    {'t', "(case $l of { [] -> @; %b : %l -> @ })"},
    {'t', "(case Pair $b $l of { Pair %b %l -> @ })"},
    {'t', "(case Mixed $w $b $d $l of { Mixed %w %b %d %l -> @ })"},
    {'t', "(case (if and# $w 2# then Just $b else Nothing) of { Nothing -> @; Just %b -> @ })"},
    {'t', "(case (if and# $w 1# then (# $w, $b #) else (# $w, $b #)) of { (# %w, !%b #) -> @ })"},
    {'t', "(case (# $l, $d #) of { (# %l, %d #) -> @ })"},
    {'t', "(let %b. = $b in @)"},
    {'t', "(let { once %b. = $b } in @)"},
    {'t', "(let %f. = $f in @)"},
    {'t', "(let !%l. = $l in @)"},
    {'t', "(let %w. = $w in @)"},
    // Thunks that would take a value for one of another type, but are never evaluated.
    {'t', "(do { let !v = hide $b; _ <- newMutVar# (case v of { D# x -> D# (x *## $d) }); @ })"},
    {'t',
     "(do { let !v = hide $n; _ <- newMutVar# (case v of { Point _ _ z -> D# (z +## $d) }); @ })"},
    {'t',
     "(do { let !v = hide $l; _ <- newMutVar# (case v of { I# x -> I# (quotInt# 7# x) }); @ })"},
    {'t', "(do { let !v = hide $f; _ <- newMutVar# (case v of { Mixed _ x _ _ -> x }); @ })"},
    {'t', "(do { let v = hide $b; _ <- newMutVar# (case v of { [] -> 0; _ : x -> x }); @ })"},
};

static unsigned choose_below(Generator *generator, size_t limit) {
  return (unsigned)g_rand_int_range(generator->random, 0, (gint32)limit);
}

static const char *get_rep_name(char type) {
  if (type == 'w' || type == 'd')
    return type == 'w' ? "word" : "double";
  return "ptr";
}

static Name print_binder(Generator *generator, char type) {
  Name name = {.id = ++generator->last_id, .type = type};
  printf("x%u", name.id);
  if (type == 'w' || type == 'd')
    printf("::%s", get_rep_name(type));
  return name;
}

static void print_expression(Generator *generator, char type, unsigned depth);

// Join points are not in scope here.
static void print_operand(Generator *generator, char type, unsigned depth) {
  unsigned outer = generator->tail_context;
  generator->tail_context = ++generator->last_id;
  print_expression(generator, type, depth);
  generator->tail_context = outer;
}

// A random name in scope that matches `type` and `is_callable`, or NULL.
static const Name *choose_name(Generator *generator, char type, bool is_callable) {
  const Name *chosen = nullptr;
  for (unsigned i = 0, candidate_count = 0; i < generator->scope->len; i++) {
    const Name *name = &g_array_index(generator->scope, Name, i);
    if (name->type == type && name->is_callable == is_callable &&
        (!name->tail_context || name->tail_context == generator->tail_context) &&
        !choose_below(generator, ++candidate_count))
      chosen = name;
  }
  return chosen;
}

static void print_leaf(Generator *generator, char type) {
  static const char *const literals[][2] = {{"", "#"},       {"", ""},     {"[", "]"},
                                            {"(plus ", ")"}, {"", ".5##"}, {"", ""}};
  const char *const *literal = literals[strchr(types, type) - types];
  const Name *name = choose_name(generator, type, false);
  if (name && choose_below(generator, 8))
    printf("x%u", name->id);
  else
    printf("%s%u%s", literal[0], choose_below(generator, 10), literal[1]);
}

static void print_call(Generator *generator, Name callee, unsigned depth) {
  if (callee.fuel)
    printf("(x%u (x%u -# 1#)", callee.id, callee.fuel);
  else
    printf("(x%u %u#", callee.id, choose_below(generator, 3));
  for (const char *param = callee.params; *param; param++) {
    putchar(' ');
    print_operand(generator, *param, depth / 2);
  }
  putchar(')');
}

static void print_definition(Generator *generator, const Name *group, unsigned count,
                             const Name *defined, unsigned depth) {
  unsigned scope_length = generator->scope->len;
  printf("x%u ", defined->id);
  unsigned fuel = print_binder(generator, 'w').id;
  for (const char *param = defined->params; *param; param++) {
    fputs(strchr("blfn", *param) && !choose_below(generator, 4) ? " !" : " ", stdout);
    Name name = print_binder(generator, *param);
    g_array_append_val(generator->scope, name);
  }
  void (*print_body)(Generator *, char, unsigned) =
      defined->tail_context ? print_expression : print_operand;
  printf(" -> %s = if x%u <=# 0# then ", get_rep_name(defined->type), fuel);
  print_body(generator, defined->type, depth / 2);
  for (unsigned i = 0; i < count; i++) {
    Name member = group[i];
    member.fuel = fuel;
    g_array_append_val(generator->scope, member);
  }
  fputs(" else ", stdout);
  print_body(generator, defined->type, depth);
  fputs(";\n", stdout);
  g_array_set_size(generator->scope, scope_length);
}

// Functions, or join points of this tail context, that may call each other.
static unsigned declare_group(Generator *generator, Name *group, char type, unsigned tail_context) {
  unsigned count = 1 + choose_below(generator, MAX_GROUP_SIZE);
  for (unsigned i = 0; i < count; i++) {
    group[i] =
        (Name){++generator->last_id, type, .is_callable = true, .tail_context = tail_context};
    for (unsigned j = choose_below(generator, choose_below(generator, 5) ? 3 : MAX_PARAMS + 1);
         j-- > 0;)
      group[i].params[j] = types[choose_below(generator, strlen(types))];
  }
  return count;
}

// Prints the definitions of `group`, and leaves its names in scope.
static void define_group(Generator *generator, const Name *group, unsigned count, unsigned depth) {
  for (unsigned i = 0; i < count; i++)
    print_definition(generator, group, count, &group[i], depth);
  g_array_append_vals(generator->scope, group, count);
}

// A group, and an expression in its scope.
static void print_group(Generator *generator, char type, unsigned depth) {
  bool joins = !choose_below(generator, 3);
  Name group[MAX_GROUP_SIZE];
  unsigned count = declare_group(generator, group, type, joins ? generator->tail_context : 0);
  fputs(joins ? "(join { " : "(let { ", stdout);
  define_group(generator, group, count, depth);
  fputs("} in ", stdout);
  if (choose_below(generator, 2))
    print_call(generator, group[0], depth);
  else
    print_expression(generator, type, depth);
  putchar(')');
}

static void print_form(Generator *generator, const char *text, char type, unsigned depth) {
  Name pending_binder = {0};
  for (const char *c = text; *c; c++) {
    if (*c == '%') {
      Name name = print_binder(generator, *++c);
      if (c[1] == '.')
        pending_binder = name;
      else
        g_array_append_val(generator->scope, name);
      c += c[1] == '.';
    } else if (*c == '$') {
      print_operand(generator, *++c, depth);
      if (pending_binder.id)
        g_array_append_val(generator->scope, pending_binder);
    } else if (*c == '@') {
      print_expression(generator, type, depth);
    } else {
      putchar(*c);
    }
  }
}

static void print_expression(Generator *generator, char type, unsigned depth) {
  unsigned scope_length = generator->scope->len;
  const Name *callee = choose_name(generator, type, true);
  if (!depth || !choose_below(generator, 8)) {
    print_leaf(generator, type);
  } else if (callee && !choose_below(generator, 2)) {
    print_call(generator, *callee, depth - 1);
  } else if (!choose_below(generator, 4)) {
    print_group(generator, type, depth - 1);
  } else {
    char form_type = choose_below(generator, 2) ? type : 't';
    const Form *form;
    do
      form = &forms[choose_below(generator, G_N_ELEMENTS(forms))];
    while (form->type != form_type);
    print_form(generator, form->text, type, depth - 1);
  }
  g_array_set_size(generator->scope, scope_length);
}

static void print_imports(unsigned library_count) {
  puts("import Common;");
  for (unsigned i = 0; i < library_count; i++)
    printf("import Library%u;\n", i);
}

// A library has a private group and an exported one, which is left in scope.
static void print_library(Generator *generator, unsigned id) {
  Name hidden[MAX_GROUP_SIZE], exported[MAX_GROUP_SIZE];
  char type = types[choose_below(generator, strlen(types))];
  unsigned hidden_count = declare_group(generator, hidden, type, 0);
  unsigned exported_count = declare_group(generator, exported, type, 0);
  printf("module Library%u (", id);
  for (unsigned i = 0; i < exported_count; i++)
    printf("%sx%u", i ? ", " : "", exported[i].id);
  puts(");");
  print_imports(id);
  unsigned scope_length = generator->scope->len;
  define_group(generator, hidden, hidden_count, LIBRARY_DEPTH);
  define_group(generator, exported, exported_count, LIBRARY_DEPTH);
  g_array_remove_range(generator->scope, scope_length, hidden_count);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: generate SEED COUNT\n", stderr);
    return 2;
  }
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_ascii_strtoull(argv[1], nullptr, 10));
  g_autoptr(GArray) scope = g_array_new(false, false, sizeof(Name));
  Generator generator = {.random = random, .scope = scope};
  unsigned count = (unsigned)g_ascii_strtoull(argv[2], nullptr, 10);
  puts("module Common;\n"
       "data Mixed = Mixed word ptr double !ptr;\n"
       "data Point = Point double double double;\n"
       "hide x = do { cell <- newMutVar# x; !value <- readMutVar# cell; value };\n"
       "plus a b = case a of { I# x -> case b of { I# y -> I# (x +# y) } };\n"
       "step f a b = plus a (f b);\n"
       "above f x = f x > 3;\n"
       "shifted a = let k = plus a 1 in \\b -> plus k b;\n"
       "halve x = div x 2;\n"
       "halving = Pair halve 0;\n"
       "doubled d = Pair (\\x -> method d (method d x)) (method d 9);\n"
       "twoSteps = doubled halving;\n"
       "method d = case d of { Pair f _ -> f };\n"
       "repeatedly d a xs = case xs of { [] -> a; x : r -> repeatedly d (method d (a + x)) r };\n"
       "attempt x = catch# (\\() -> seq# x) (\\_ () -> -1);\n"
       "total xs = case xs of { [] -> 1; x : rest -> plus x (total rest) };");
  for (unsigned i = 0; i < LIBRARY_COUNT; i++)
    print_library(&generator, i);
  puts("module Main;");
  print_imports(LIBRARY_COUNT);
  unsigned imported_count = scope->len;
  for (unsigned i = 0; i < count; i++) {
    printf("case%u = ", i);
    print_form(&generator, "\\%w %b %l -> $b", 'b', MAX_DEPTH);
    g_array_set_size(scope, imported_count);
    puts(";");
  }
  // The functions are called through a list, so their arguments are not known.
  fputs("cases = [", stdout);
  for (unsigned i = 0; i < count; i++)
    printf("%scase%u", i ? ", " : "", i);
  puts("];\nmain () = join loop rest = case rest of {\n  [] -> Unit;\n"
       "  f : more -> do { print (map attempt [f 5# (raise# 0) [], f 2# 8 (map (plus 1) [4, 7])]); "
       "loop more }\n"
       "} in loop cases;");
  return 0;
}
