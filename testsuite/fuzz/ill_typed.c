// ill_typed SEED COUNT: prints a program that passes `reprise check` and is ill-typed.
// It has an operation for each primop, and COUNT each of random functions, calls, cases and
// type errors that the optimiser can see. Monkey.stg picks among them.
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "stg/ir/primop.h"

enum { TYPICAL_VALUE_LIMIT = 4, MAX_VALUES = 12 };

typedef struct Generator {
  GRand *random;
  unsigned count;
  unsigned operation_count;
  GPtrArray *params; // of each function
  GString *families; // the text of the lists of operations so far
} Generator;

#define CHOOSE(generator, array) (array)[choose_below(generator, G_N_ELEMENTS(array))]

static unsigned choose_below(Generator *generator, size_t bound) {
  return (unsigned)g_rand_int_range(generator->random, 0, (gint32)bound);
}

static void begin_family(Generator *generator) {
  g_string_append(generator->families, "[");
}

static void end_family(Generator *generator) {
  GString *text = generator->families;
  if (g_str_has_suffix(text->str, "["))
    g_string_truncate(text, text->len - 1);
  else
    g_string_append(g_string_truncate(text, text->len - strlen(", ")), "],\n  ");
}

static void begin_operation(Generator *generator) {
  g_string_append_printf(generator->families, "op%u, ", ++generator->operation_count);
  printf("op%u () = do { ", generator->operation_count);
}

// ---- Values

static void choose_reps(Generator *generator, char *reps, unsigned min_count) {
  unsigned limit = choose_below(generator, 8) ? TYPICAL_VALUE_LIMIT : MAX_VALUES;
  unsigned count = min_count + choose_below(generator, limit - min_count);
  for (unsigned i = 0; i < count; i++)
    reps[i] = "ppppppwwdfav"[choose_below(generator, 12)];
  reps[count] = 0;
}

static void print_known_pointer(Generator *generator) {
  static const char *const values[] = {
      "1",        "W0",     "W8",           "(W1 5#)",       "(W7 W0 1)",
      "(Just 1)", "[]",     "id",           "(const 1)",     "loop",
      "\"text\"", "nested", "(\\() -> 1#)", "(newMVar# ())", "(newByteArray# 3#)"};
  if (choose_below(generator, 3))
    printf("(id' %s)", CHOOSE(generator, values));
  else
    printf("(id' fn%u)", choose_below(generator, generator->count));
}

static void print_constant(Generator *generator, RpRep rep) {
  static const char *const words[] = {"0#", "1#", "-1#", "64#", "0x8000000000000000#"};
  if (rp_rep_is_pointer(rep))
    print_known_pointer(generator);
  else
    fputs(rep == RP_REP_WORD      ? CHOOSE(generator, words)
          : rep == RP_REP_DOUBLE  ? "1e300##"
          : rep == RP_REP_FLOAT   ? "-1.5#"
          : rep == RP_REP_ADDRESS ? "(nullAddr# ())"
                                  : "()",
          stdout);
}

static void print_constants(Generator *generator, const char *letters, const char *separator) {
  for (const char *letter = letters; *letter; letter++) {
    fputs(letter == letters ? " " : separator, stdout);
    print_constant(generator, rp_get_operand_rep(*letter));
  }
}

static void print_binders(Generator *generator, const char *letters, const char *separator) {
  for (size_t i = 0; letters[i]; i++) {
    RpRep rep = rp_get_operand_rep(letters[i]);
    fputs(i ? separator : " ", stdout);
    if (rp_rep_is_pointer(rep))
      printf("%sx%zu", choose_below(generator, 8) ? "" : "!", i);
    else
      printf("x%zu::%s", i, rp_get_rep_name(rep));
  }
}

// Stores the variables of print_binders in the pool, so that the collector traces them.
static void print_pool_stores(const char *letters) {
  for (size_t i = 0; letters[i]; i++) {
    RpRep rep = rp_get_operand_rep(letters[i]);
    if (rp_rep_is_pointer(rep))
      printf("keep '%c'# x%zu; ", g_ascii_isupper(letters[i]) ? letters[i] : 'p', i);
    else if (rep == RP_REP_WORD)
      printf("keep 'w'# (I# x%zu); ", i);
  }
}

static void print_result_pattern(Generator *generator, const char *letters) {
  printf("(#");
  print_binders(generator, letters, ", ");
  printf(" #) <- ");
}

// ---- Primops

static bool is_fuzzable(const RpPrimop *primop) {
  bool takes_raw_address =
      strchr(primop->arguments, 'a') && strcmp(primop->guard, "stable_pointer") != 0;
  return !takes_raw_address && primop->style != RP_STYLE_SYNTAX &&
         strcmp(primop->name, "exit#") != 0;
}

static void print_operand(const RpPrimop *primop, size_t index) {
  char letter = primop->arguments[index];
  if (index == 1 && (g_str_equal(primop->name, "catch#") || g_str_equal(primop->name, "catchSTM#")))
    letter = RP_OPERAND_HANDLER;
  RpRep rep = rp_get_operand_rep(letter);
  if (g_ascii_isupper(letter))
    printf("object '%c'#", letter);
  else if (letter == RP_OPERAND_ACTION || letter == RP_OPERAND_HANDLER)
    fputs(letter == RP_OPERAND_ACTION ? "action ()" : "handlerOperand ()", stdout);
  else
    fputs(rp_rep_is_pointer(rep)  ? "if random 3# then action () else anything ()"
          : rep == RP_REP_WORD    ? "word ()"
          : rep == RP_REP_ADDRESS ? "int2Addr# (word ())"
          : rep == RP_REP_DOUBLE  ? "double ()"
                                  : "double2Float# (double ())",
          stdout);
}

static void print_primop(Generator *generator, const RpPrimop *primop, bool constant) {
  const char *letters = primop->arguments;
  const char *results = rp_primop_has_known_results(primop) ? primop->results : "p";
  begin_operation(generator);
  for (size_t i = 0; letters[i] && !constant; i++) {
    printf("a%zu <- ", i);
    print_operand(primop, i);
    printf("; ");
  }
  // Only print_call generates mismatched result representations.
  if (rp_primop_has_known_results(primop) || choose_below(generator, 2)) {
    print_result_pattern(generator, results);
  } else {
    printf("_ <- ");
    results = "";
  }
  printf("`%s`%s", primop->name, *letters ? "" : " ()");
  if (constant)
    print_constants(generator, letters, " ");
  for (size_t i = 0; letters[i] && !constant; i++)
    printf(" a%zu", i);
  printf("; ");
  print_pool_stores(results);
  printf("Unit };\n");
}

static void print_primops(Generator *generator) {
  static const char *const names[] = {
#define RP_FAMILY(title) nullptr,
#define RP_PRIMOP(name, ...) name,
#include "primops/table.def"
  };
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    if (!names[i] && i)
      end_family(generator);
    if (!names[i])
      begin_family(generator);
    else if (is_fuzzable(rp_primop_find(names[i])))
      print_primop(generator, rp_primop_find(names[i]), false);
  }
  end_family(generator);
}

// Half of the choices are control primops, which the optimiser transforms most.
static void print_constant_primop(Generator *generator) {
  size_t count;
  const RpPrimop *primops = rp_get_primops(&count);
  bool control = choose_below(generator, 2);
  const RpPrimop *primop;
  do
    primop = &primops[choose_below(generator, count)];
  while (!is_fuzzable(primop) || (control && primop->style != RP_STYLE_CONTROL));
  print_primop(generator, primop, true);
}

// ---- Functions, calls and cases

static void print_function(Generator *generator, unsigned number) {
  char reps[MAX_VALUES];
  choose_reps(generator, reps, 1);
  g_ptr_array_add(generator->params, g_strdup(reps));
  printf("fn%u", number);
  print_binders(generator, reps, " ");
  printf(" = do { ");
  print_pool_stores(reps);
  choose_reps(generator, reps, 0);
  printf("(#");
  print_constants(generator, choose_below(generator, 4) ? "p" : reps, ", ");
  printf(" #) };\nend%u () = (#", number);
  choose_reps(generator, reps, 0);
  print_constants(generator, reps, ", ");
  printf(" #);\n");
}

// Binds `it` to something that only the optimiser, or only the running program, can know.
static void print_scrutinee(Generator *generator) {
  static const char *const sources[] = {"anything ()", "object 'K'#", "choose functions",
                                        "choose functions"};
  printf("it <- ");
  if (choose_below(generator, 3))
    fputs(CHOOSE(generator, sources), stdout);
  else
    print_known_pointer(generator);
  printf("; ");
}

// Mostly the function's own parameters, with some left out or added.
static void print_callee(Generator *generator, char *reps) {
  choose_reps(generator, reps, 1);
  if (!choose_below(generator, 4)) {
    print_scrutinee(generator);
    return;
  }
  unsigned number = choose_below(generator, generator->count);
  const char *params = generator->params->pdata[number];
  size_t length = strlen(params);
  printf(choose_below(generator, 2) ? "it <- head [fn%u]; " : "it <- id' fn%u; ", number);
  memcpy(reps, params, MIN(length, strlen(reps)));
  if (choose_below(generator, 2))
    memcpy(reps, params, length + 1);
}

static void print_call(Generator *generator) {
  static const char *const contexts[] = {
      "%s",
      "%s",
      "reset# (\\() -> %s)",
      "catch# (\\() -> %s) handler",
      "atomically# (\\() -> %s)",
      "reset# (\\() -> shift# (\\k () -> %s))",
      "reset# (\\() -> do { shift# (\\k () -> k it); %s })",
      "reset# (\\() -> shift# (\\k () -> applyContinuation# k (%s)))",
      "id' (%s)"};
  char results[MAX_VALUES] = "p";
  char reps[MAX_VALUES];
  if (!choose_below(generator, 5))
    choose_reps(generator, results, 0);
  begin_operation(generator);
  print_callee(generator, reps);
  print_result_pattern(generator, results);
  g_auto(GStrv) context_parts = g_strsplit(CHOOSE(generator, contexts), "%s", 2);
  printf("run' (\\() -> %sit", context_parts[0]);
  print_constants(generator, reps, " ");
  printf("%s); ", context_parts[1]);
  print_pool_stores(results);
  printf("Unit };\n");
}

static void print_case(Generator *generator) {
  static const char *const alternatives[] = {"I# n -> I# (n +# 1#)",
                                             "Just x -> x",
                                             "_ : x -> x; _ -> it",
                                             "Pair _ x -> x",
                                             "W7 _ x -> x; W6 x -> x; W8 -> it",
                                             "W1 n -> I# n; W2 x _ -> x; W3 x -> x; _ -> it",
                                             "Words _ _ n -> I# n",
                                             "True -> 1; False -> 0",
                                             "1 -> 2; _ -> 3",
                                             ""};
  begin_operation(generator);
  print_scrutinee(generator);
  printf(choose_below(generator, 2) ? "let x = " : "x <- ");
  printf("case it of { %s }; keep 'p'# x; Unit };\n", CHOOSE(generator, alternatives));
}

static void print_family(Generator *generator, void (*print_operation)(Generator *generator)) {
  begin_family(generator);
  for (unsigned i = 0; i < generator->count; i++)
    print_operation(generator);
  end_family(generator);
}

static void print_list(const char *prefix, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    printf("%s%s%u", i ? ", " : "[", prefix, i);
  printf("]");
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: ill_typed SEED COUNT\n", stderr);
    return 2;
  }
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_ascii_strtoull(argv[1], nullptr, 10));
  g_autoptr(GString) families = g_string_new(nullptr);
  g_autoptr(GPtrArray) params = g_ptr_array_new_with_free_func(g_free);
  Generator generator = {random, (unsigned)g_ascii_strtoull(argv[2], nullptr, 10), 0, params,
                         families};
  // These two hide types from the checker, but not from the optimiser.
  printf("import Monkey;\nid' x = x;\nrun' m = m ();\n");
  for (unsigned i = 0; i < generator.count; i++)
    print_function(&generator, i);
  print_primops(&generator);
  print_family(&generator, print_constant_primop);
  print_family(&generator, print_call);
  print_family(&generator, print_call);
  print_family(&generator, print_case);
  printf("functions = ");
  print_list("fn", generator.count);
  printf(";\nmain () = run [%s[anything]] ", families->str);
  print_list("end", generator.count);
  printf(";\n");
  return 0;
}
