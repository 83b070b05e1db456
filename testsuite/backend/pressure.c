// pressure SEED COUNT: writes main.stg, a terminating program of COUNT random functions, and
// foreign.c, the C that it calls. It prints a checksum after a call of each function.
//
// A function has a fixed set of variables, such as w0 to w19 and d0 to d7, which often exceed the
// registers. A statement shadows some of them with new values, and all are added to the checksum at
// the end, so all are live throughout.
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Words, floats, doubles and boxed integers.
static const char reps[] = "wfdp";

enum {
  REP_COUNT = sizeof reps - 1,
  MAX_VARIABLES_PER_REP = 24,
  MAX_DEPTH = 2,
  FOREIGN_COUNT = 6,
  MAX_FOREIGN_PARAMETERS = 28,
  RESULT_CLASS_COUNT = 3,
};

typedef struct Variable {
  char rep;
  int index;
} Variable;

typedef struct Variables {
  Variable items[REP_COUNT * MAX_VARIABLES_PER_REP];
  int count;
} Variables;

typedef struct Function {
  int variable_counts[REP_COUNT];
  Variables parameters; // they follow `fuel`, which bounds the depth of calls
} Function;

typedef struct CType {
  const char *name;
  const char *c_name;
  char rep;
} CType;

typedef struct Prototype {
  const CType *parameters[MAX_FOREIGN_PARAMETERS];
  int count;
  const CType *result;
} Prototype;

typedef struct Generator {
  GRand *random;
  FILE *out;
  Function *functions;
  int function_count;
  const Function *function;
  // Function i returns results[i % RESULT_CLASS_COUNT], so that it can tail-call others.
  Variables results[RESULT_CLASS_COUNT];
  Prototype prototypes[FOREIGN_COUNT];
} Generator;

#define PRINT(...) fprintf(generator->out, __VA_ARGS__)
#define CHOOSE(array) ((array)[choose_below(generator, G_N_ELEMENTS(array))])

// clang-format off
static const CType c_types[] = {
    {"int8", "int8_t", 'w'}, {"int16", "int16_t", 'w'}, {"int32", "int32_t", 'w'},
    {"int64", "int64_t", 'w'}, {"uint8", "uint8_t", 'w'}, {"uint16", "uint16_t", 'w'},
    {"uint32", "uint32_t", 'w'}, {"uint64", "uint64_t", 'w'},
    {"float", "float", 'f'}, {"float", "float", 'f'}, {"float", "float", 'f'}, {"float", "float", 'f'},
    {"double", "double", 'd'}, {"double", "double", 'd'}, {"double", "double", 'd'},
};

// `@w` is one word variable throughout the statement, and `$w` is any, or else a constant. `$k` is
// a constant word, `$c` a condition, `$i` a small index, `$a` an address and `$t` an integer type.
static const char *const statements[] = {
    "@w <- @w +# $w", "@w <- $w -# @w", "@w <- xor# $w @w", "@w <- @w *# or# $w 1#",
    "@w <- @w *# 9# +# $w *# $k", "@w <- negateInt# @w +# and# $w $w", "@w <- byteSwap# @w",
    "@w <- @w +# quotInt# $w (or# $w 1#)", "@w <- remInt# $w (or# @w 1#) -# @w",
    "@w <- quotWord# $w (or# $w 2#) +# @w", "@w <- @w +# remInt# $w (or# $k 1#)",
    "(# q, r #) <- quotRemWord# @w (or# (narrow16Word# $w) 1#); @w <- q *# 5# +# r",
    "(# high, low #) <- timesWord2# @w $w; @w <- @w +# xor# high low",
    "(# carry, high, low #) <- timesInt2# $w $w; @w <- @w +# high -# low +# carry",
    "(# r, carry #) <- addIntC# @w $w; @w <- if carry then r +# $w else r",
    "(# r, carry #) <- subIntC# @w $w; @w <- if carry then not# r else r",
    "(# r, carry #) <- addWordC# $w @w; @w <- r +# carry",
    "@w <- @w +# uncheckedShiftL# $w $w", "@w <- xor# (uncheckedIShiftRA# $w @w) @w",
    "@w <- @w -# uncheckedShiftRL# @w (or# $w 1#)",
    "@w <- @w +# clz# $w +# ctz16# $w *# popCnt# $w", "@w <- @w +# pdep# $w $w",
    "@w <- @w +# narrow8Int# $w -# narrow32Word# $w", "@w <- @w +# $c", "@w <- @w -# $c *# $c",
    "@w <- @w +# double2Int# $d", "@w <- xor# @w (float2Int# $f)",
    "@d <- @d +## $d", "@d <- $d -## @d", "@d <- @d *## 0.5## +## $d /## 3.0##",
    "@d <- negateDouble# @d", "@d <- sqrtDouble# (fabsDouble# @d) -## $d",
    "@d <- @d +## int2Double# (narrow16Int# $w)", "@d <- float2Double# $f -## @d",
    "@d <- atanDouble# @d *## $d",
    "@f <- plusFloat# @f $f", "@f <- minusFloat# $f @f", "@f <- timesFloat# (sinFloat# $f) @f",
    "@f <- divideFloat# (negateFloat# @f) (plusFloat# (fabsFloat# $f) 1.0#)",
    "@f <- plusFloat# (int2Float# (narrow8Int# $w)) @f", "@f <- minusFloat# @f (double2Float# $d)",
    "@f <- plusFloat# @f (word32ToFloat# (and# $w 0x123456783fffffff#))",
    "write$tOffAddr# $a $i $w", "@w <- @w +# read$tOffAddr# $a $i",
    "old <- readWordOffAddr# memory 1#; write$tOffAddr# memory 1# $w; @w <- @w -# old",
    "write$tArray# bytes $i $w", "@w <- xor# @w (read$tArray# bytes $i)",
    "@w <- @w +# index$tOffAddr# table $i", "@w <- @w +# atomicExchangeWordAddr# memory $w",
    "writeFloatOffAddr# (plusAddr# $a 512#) $i $f",
    "@f <- plusFloat# @f (readFloatOffAddr# (plusAddr# $a 512#) $i)",
    "writeDoubleOffAddr# (plusAddr# $a 1024#) $i $d",
    "@d <- @d -## readDoubleOffAddr# (plusAddr# $a 1024#) $i",
    "I# n <- $p; @w <- @w +# n", "I# n <- @p; @p <- (# I# (n +# $w) #)",
    "old <- (# @p #); let @p = case old of { I# n -> I# (n +# $w +# double2Int# $d +# float2Int# $f) }",
    "Record a b c d e <- hide (Record @w @f @p @d $w); @w <- a +# e; @f <- b; @p <- c; @d <- d",
    "@w <- @w +# addWord $w", "@w <- @w +# addDouble $d",
    "@w <- @w +# addFew \"dwd\"# $d $w $d",
    "@w <- @w +# addMany \"dwdwdwdwdwdwdwdddd\"# $d $w $d $w $d $w $d $w $d $w $d $w $d $w $d $d $d $d",
};
static const char *const conditions[] = {
    "($w <# $w)", "($w >=# $w)", "(leWord# $w $w)", "(and# $w 4# ==# 0#)", "(and# $w $k /=# 0#)",
    "(and# $w 0x80# ==# 0#)", "(mulIntMayOflo# $w (narrow8Int# $w))",
    "(readIntOffAddr# $a $i ># $w)", "(gtWord# $w (readWordOffAddr# $a $i))",
    "($d <## $d)", "($d >=## $d)", "($d /=## $d)", "(eqFloat# $f $f)", "(leFloat# $f $f)",
    "(readDoubleOffAddr# (plusAddr# $a 1024#) $i <=## $d)",
};
static const char *const indices[] = {"0#", "3#", "31#", "(and# $w 31#)", "(and# $w 15# +# 2#)"};
static const char *const addresses[] = {"memory", "&scratch_memory", "(plusAddr# memory (and# $w 0xf8#))"};
static const char *const integer_types[] = {"Int8", "Word8", "Int16", "Word16", "Int32", "Word32", "Int"};
static const int64_t constants[] = {
    0, 1, -1, 3, 7, 64, 127, 128, -129, 0xffff, INT32_MAX, INT32_MIN, 0x80000000, UINT32_MAX,
    0x123456789abcdef, INT64_MAX, INT64_MIN,
};
static const char *const real_constants[] = {"0.0", "-0.0", "1.0", "-2.5", "0.1"};

static const char prelude[] =
    "data Record = Record word float ptr double word;\n"
    "foreign addWord (uint64) -> uint64 = \"add_word\";\n"
    "foreign addDouble (double) -> uint64 = \"add_double\";\n"
    "foreign addFew (addr, double, int64, double) -> uint64 = \"add_variadic\";\n"
    "foreign addMany (addr, double, int64, double, int64, double, int64, double, int64, double, int64,\n"
    "  double, int64, double, int64, double, double, double, double) -> uint64 = \"add_variadic\";\n"
    "foreign printChecksum () -> void = \"print_checksum\";\n"
    "-- The optimiser knows nothing of the result.\n"
    "hide x = do { variable <- newMutVar# x; readMutVar# variable };\n";
// clang-format on

// ---- Variables

static int choose_below(Generator *generator, int limit) {
  return g_rand_int_range(generator->random, 0, limit);
}

static int get_rep_index(char rep) {
  return (int)(strchr(reps, rep) - reps);
}

static const char *get_rep_name(char rep) {
  return (const char *[]){"word", "float", "double", "ptr"}[get_rep_index(rep)];
}

static Variable choose_variable(Generator *generator, char rep) {
  return (Variable){
      rep, choose_below(generator, generator->function->variable_counts[get_rep_index(rep)])};
}

// At least one of the current function's variables, in random order.
static Variables choose_variables(Generator *generator) {
  Variables chosen = {};
  int percentage = CHOOSE(((int[]){10, 50, 100}));
  for (int rep = 0; rep < REP_COUNT; rep++) {
    for (int index = 0; index < generator->function->variable_counts[rep]; index++) {
      if (chosen.count && choose_below(generator, 100) >= percentage)
        continue;
      int position = choose_below(generator, ++chosen.count);
      chosen.items[chosen.count - 1] = chosen.items[position];
      chosen.items[position] = (Variable){reps[rep], index};
    }
  }
  return chosen;
}

// Exchanges variables of the same representation, which makes cycles in a parallel move.
static Variables permute_variables(Generator *generator, Variables variables) {
  for (int n = choose_below(generator, 4 * variables.count); n > 0; n--) {
    Variable *first = &variables.items[choose_below(generator, variables.count)];
    Variable *second = &variables.items[choose_below(generator, variables.count)];
    Variable saved = *first;
    if (first->rep == second->rep)
      *first = *second, *second = saved;
  }
  return variables;
}

// Variables of the current function, with the same representations as `variables`.
static Variables match_variables(Generator *generator, Variables variables) {
  for (int i = 0; i < variables.count; i++)
    variables.items[i].index %=
        generator->function->variable_counts[get_rep_index(variables.items[i].rep)];
  return permute_variables(generator, variables);
}

static void print_operand(Generator *generator, char rep) {
  if (choose_below(generator, 8))
    PRINT("%c%d", rep, choose_variable(generator, rep).index);
  else if (rep == 'w' || rep == 'p')
    PRINT(rep == 'w' ? "(%" PRId64 "#)" : "(%" PRId64 ")", CHOOSE(constants));
  else
    PRINT("(%s%s)", CHOOSE(real_constants), rep == 'f' ? "#" : "##");
}

static void print_binders(Generator *generator, const Variables *variables) {
  for (const Variable *item = variables->items; item < variables->items + variables->count; item++)
    PRINT(" %c%d::%s", item->rep, item->index, get_rep_name(item->rep));
}

// A few are replaced, so that some sources of a move are constants or have several targets.
static void print_arguments(Generator *generator, const Variables *variables, int start, int end,
                            const char *separator) {
  for (int i = start; i < end; i++) {
    PRINT("%s ", i > start ? separator : "");
    if (choose_below(generator, 10))
      PRINT("%c%d", variables->items[i].rep, variables->items[i].index);
    else
      print_operand(generator, variables->items[i].rep);
  }
}

static void print_tuple(Generator *generator, Variables variables) {
  PRINT("(#");
  print_arguments(generator, &variables, 0, variables.count, ",");
  PRINT(" #)");
}

static void print_tuple_pattern(Generator *generator, const Variables *variables) {
  for (int i = 0; i < variables->count; i++) {
    Variable item = variables->items[i];
    PRINT("%s %c%d::%s", i ? "," : "(#", item.rep, item.index, get_rep_name(item.rep));
  }
  PRINT(" #) <- ");
}

static void print_template(Generator *generator, const char *text) {
  int target_indices[REP_COUNT];
  for (int rep = 0; rep < REP_COUNT; rep++)
    target_indices[rep] = choose_variable(generator, reps[rep]).index;
  for (const char *c = text; *c; c++) {
    if (*c == '@') {
      c++;
      PRINT("%c%d", *c, target_indices[get_rep_index(*c)]);
      continue;
    }
    if (*c != '$') {
      fputc(*c, generator->out);
      continue;
    }
    switch (*++c) {
    case 'k':
      PRINT("(%" PRId64 "#)", CHOOSE(constants));
      break;
    case 'c':
      print_template(generator, CHOOSE(conditions));
      break;
    case 'i':
      print_template(generator, CHOOSE(indices));
      break;
    case 'a':
      print_template(generator, CHOOSE(addresses));
      break;
    case 't':
      PRINT("%s", CHOOSE(integer_types));
      break;
    default:
      print_operand(generator, *c);
    }
  }
}

// ---- Statements

static void print_statements(Generator *generator, int count, int depth);

static void print_alternative(Generator *generator, const Variables *results, int max_count,
                              int depth) {
  PRINT("do {\n");
  print_statements(generator, choose_below(generator, max_count + 1), depth + 1);
  print_tuple(generator, permute_variables(generator, *results));
  PRINT(" }");
}

static void print_branch(Generator *generator, int depth) {
  Variables results = choose_variables(generator);
  print_tuple_pattern(generator, &results);
  print_template(generator, "if $c then ");
  print_alternative(generator, &results, 4, depth);
  PRINT(" else ");
  print_alternative(generator, &results, 2, depth);
}

// The keys are base + n * stride, with gaps. The scrutinee also falls on either side of them.
static void print_switch(Generator *generator) {
  Variables results = choose_variables(generator);
  results.count = MIN(results.count, 6);
  uint64_t base = (uint64_t)CHOOSE(constants) - choose_below(generator, 2) * 5ULL;
  uint64_t stride = CHOOSE(((uint64_t[]){1, 1, 1, 3, 1000, 0x0f00000000000001}));
  print_tuple_pattern(generator, &results);
  print_template(generator, "case (and# $w 15# -# 1#)");
  PRINT(" *# 0x%" PRIx64 "# +# 0x%" PRIx64 "# of {\n", stride, base);
  for (int n = choose_below(generator, 14); n >= 0; n -= 1 + !choose_below(generator, 4)) {
    PRINT("0x%" PRIx64 "# -> ", base + n * stride);
    print_alternative(generator, &results, 1, MAX_DEPTH);
    PRINT(";\n");
  }
  PRINT("_ -> ");
  print_tuple(generator, results);
  PRINT(" }");
}

static void print_loop(Generator *generator, int depth) {
  Variables variables = choose_variables(generator);
  print_tuple_pattern(generator, &variables);
  PRINT("join { loop count::word");
  print_binders(generator, &variables);
  PRINT(" = if count <=# 0# then ");
  print_tuple(generator, variables);
  PRINT(" else do {\n");
  print_statements(generator, choose_below(generator, 6), depth + 1);
  for (int back_edges = 1 + choose_below(generator, 2); back_edges > 0; back_edges--) {
    Variables next = permute_variables(generator, variables);
    print_template(generator, back_edges > 1 ? "if $c then " : "");
    PRINT("loop (count -# 1#)");
    print_arguments(generator, &next, 0, next.count, "");
    PRINT(back_edges > 1 ? " else " : " } } in ");
  }
  print_template(generator, "loop (and# $w 3# +# 1#)");
  print_arguments(generator, &variables, 0, variables.count, "");
}

// The call is known, unknown, or of a partial application.
static void print_call(Generator *generator, int callee) {
  Variables arguments = match_variables(generator, generator->functions[callee].parameters);
  int kind = choose_below(generator, 4);
  int split = choose_below(generator, arguments.count);
  PRINT("if fuel <=# 0# then ");
  print_tuple(generator,
              match_variables(generator, generator->results[callee % RESULT_CLASS_COUNT]));
  if (kind == 0) {
    PRINT(" else hide (function%d (fuel -# 1#)", callee);
    print_arguments(generator, &arguments, 0, split, "");
    PRINT(")");
  } else {
    PRINT(kind == 1 ? " else (hide function%d) (fuel -# 1#)" : " else function%d (fuel -# 1#)",
          callee);
  }
  print_arguments(generator, &arguments, kind ? 0 : split, arguments.count, "");
}

static void print_foreign_call(Generator *generator) {
  int index = choose_below(generator, FOREIGN_COUNT);
  const Prototype *prototype = &generator->prototypes[index];
  Variable result = choose_variable(generator, prototype->result->rep);
  PRINT("%c%d <- ", result.rep, result.index);
  int kind = choose_below(generator, 4);
  if (kind)
    PRINT("%s%d", kind == 1 ? "safe" : "import", index);
  else
    PRINT("dynamic%d &import%d", index, index);
  for (int i = 0; i < prototype->count; i++) {
    PRINT(" ");
    print_operand(generator, prototype->parameters[i]->rep);
  }
}

static void print_statement(Generator *generator, int depth) {
  int callee = choose_below(generator, generator->function_count);
  switch (choose_below(generator, 24) + (depth < MAX_DEPTH ? 0 : 6)) {
  case 0:
  case 1:
    print_branch(generator, depth);
    break;
  case 2:
  case 3:
    print_loop(generator, depth);
    break;
  case 4:
    print_switch(generator);
    break;
  case 5:
    Variables results = match_variables(generator, generator->results[callee % RESULT_CLASS_COUNT]);
    // The names in a pattern are distinct, so the results are bound one at a time.
    for (int i = 0; i < results.count; i++)
      PRINT("%s r%d::%s", i ? "," : "(#", i, get_rep_name(results.items[i].rep));
    PRINT(" #) <- ");
    print_call(generator, callee);
    for (int i = 0; i < results.count; i++)
      PRINT("; %c%d <- (# r%d #)", results.items[i].rep, results.items[i].index, i);
    break;
  case 6:
    print_foreign_call(generator);
    break;
  default:
    print_template(generator, CHOOSE(statements));
  }
}

static void print_statements(Generator *generator, int count, int depth) {
  for (int i = 0; i < count; i++) {
    print_statement(generator, depth);
    PRINT(";\n");
  }
}

// ---- Functions

// A thunk may not change the checksum, since the optimiser may reorder evaluations.
static void print_fresh_value(Generator *generator, char rep) {
  static const char *const values[] = {" (addWord 0#)", " (int2Float# (narrow16Int# (addWord 0#)))",
                                       " (int2Double# (narrow32Int# (addWord 0#)) /## 7.0##)",
                                       " (hide (I# $k))"};
  print_template(generator, values[get_rep_index(rep)]);
}

static void print_checksum_update(Generator *generator, Variable variable) {
  static const char *const updates[][2] = {{"addWord ", ""},
                                           {"addDouble (float2Double# ", ")"},
                                           {"addDouble ", ""},
                                           {"case ", " of { I# n -> addWord n }"}};
  const char *const *update = updates[get_rep_index(variable.rep)];
  PRINT("%s%c%d%s; ", update[0], variable.rep, variable.index, update[1]);
}

static bool is_parameter(const Function *function, char rep, int index) {
  for (int i = 0; i < function->parameters.count; i++)
    if (function->parameters.items[i].rep == rep && function->parameters.items[i].index == index)
      return true;
  return false;
}

static void print_function(Generator *generator, int index) {
  const Function *function = generator->function = &generator->functions[index];
  const Variables *results = &generator->results[index % RESULT_CLASS_COUNT];
  PRINT("\nfunction%d fuel::word", index);
  print_binders(generator, &function->parameters);
  for (int i = 0; i < results->count; i++)
    PRINT("%s %s", i ? "," : " -> (#", get_rep_name(results->items[i].rep));
  PRINT(" #) = do {\nmemory <- plusAddr# &scratch_memory (and# fuel 8#);\n"
        "bytes <- newByteArray# 256#; setByteArray# bytes 0# 256# 0x9c#;\n");
  for (int rep = 0; rep < REP_COUNT; rep++) {
    for (int i = 0; i < function->variable_counts[rep]; i++) {
      if (is_parameter(function, reps[rep], i))
        continue;
      PRINT("%c%d <- (#", reps[rep], i);
      print_fresh_value(generator, reps[rep]);
      PRINT(" #);\n");
    }
  }
  print_statements(generator, 5 + choose_below(generator, 25), 0);
  for (int rep = 0; rep < REP_COUNT; rep++)
    for (int i = 0; i < function->variable_counts[rep]; i++)
      print_checksum_update(generator, (Variable){reps[rep], i});
  // Statements that follow the updates make the arguments of the tail call start in registers.
  PRINT("\n");
  print_statements(generator, choose_below(generator, 8), MAX_DEPTH);
  int callee = choose_below(generator, generator->function_count);
  callee += index % RESULT_CLASS_COUNT - callee % RESULT_CLASS_COUNT;
  print_call(generator, callee < generator->function_count ? callee : index);
  PRINT("\n};\n");
}

static void print_main(Generator *generator) {
  PRINT("\nmain () = do {\n");
  for (int index = 0; index < generator->function_count; index++) {
    const Variables *parameters = &generator->functions[index].parameters;
    const Variables *results = &generator->results[index % RESULT_CLASS_COUNT];
    print_tuple_pattern(generator, results);
    PRINT("function%d 3#", index);
    for (int i = 0; i < parameters->count; i++)
      print_fresh_value(generator, parameters->items[i].rep);
    PRINT(";\n");
    for (int i = 0; i < results->count; i++)
      print_checksum_update(generator, results->items[i]);
    PRINT("printChecksum ();\n");
  }
  PRINT("Unit\n};\n");
}

// ---- Foreign functions. importN is plain C, and safeN passes its arguments on to exportN.

static void print_foreign_type(Generator *generator, const char *first,
                               const Prototype *prototype) {
  PRINT("(%s", first);
  for (int i = 0; i < prototype->count; i++)
    PRINT("%s%s", i ? ", " : "", prototype->parameters[i]->name);
  PRINT(") -> %s", prototype->result->name);
}

static void print_foreign_declarations(Generator *generator, int index) {
  const Prototype *prototype = &generator->prototypes[index];
  PRINT("\nforeign import%d ", index);
  print_foreign_type(generator, "", prototype);
  PRINT(" = \"import%d\";\nforeign dynamic%d ", index, index);
  print_foreign_type(generator, "addr, ", prototype);
  PRINT(" = dynamic;\nforeign safe safe%d ", index);
  print_foreign_type(generator, "", prototype);
  PRINT(" = \"safe%d\";\nforeign export export%d ", index, index);
  print_foreign_type(generator, "", prototype);
  PRINT(" = \"export%d\";\nexport%d", index, index);
  for (int i = 0; i < prototype->count; i++)
    PRINT(" %c%d::%s", prototype->parameters[i]->rep, i,
          get_rep_name(prototype->parameters[i]->rep));
  PRINT(" () = do { ");
  for (int i = 0; i < prototype->count; i++)
    print_checksum_update(generator, (Variable){prototype->parameters[i]->rep, i});
  print_fresh_value(generator, prototype->result->rep);
  PRINT(" };\n");
}

static void print_c_header(Generator *generator, const char *name, int index) {
  const Prototype *prototype = &generator->prototypes[index];
  PRINT("%s %s%d(", prototype->result->c_name, name, index);
  for (int i = 0; i < prototype->count; i++)
    PRINT("%s%s x%d", i ? ", " : "", prototype->parameters[i]->c_name, i);
  PRINT(")");
}

static void print_c_functions(Generator *generator, int index) {
  const Prototype *prototype = &generator->prototypes[index];
  print_c_header(generator, "import", index);
  PRINT(" {\n");
  for (int i = 0; i < prototype->count; i++)
    PRINT("  add_%s(x%d);\n", prototype->parameters[i]->rep == 'w' ? "word" : "double", i);
  PRINT("  return %sadd_word(0);\n}\n", prototype->result->rep == 'w' ? "" : "(int16_t)");
  print_c_header(generator, "export", index);
  PRINT(";\n");
  print_c_header(generator, "safe", index);
  PRINT(" {\n  return export%d(", index);
  for (int i = 0; i < prototype->count; i++)
    PRINT("%sx%d", i ? ", " : "", i);
  PRINT(");\n}\n");
}

// ---- The program

static void choose_signatures(Generator *generator) {
  for (int i = 0; i < generator->function_count; i++) {
    Function *function = &generator->functions[i];
    generator->function = function;
    for (int rep = 0; rep < REP_COUNT; rep++) {
      int limit = reps[rep] == 'p' ? 3 : CHOOSE(((int[]){4, 12, MAX_VARIABLES_PER_REP}));
      function->variable_counts[rep] = limit - choose_below(generator, limit / 2 + 1);
    }
    function->parameters = choose_variables(generator);
    if (i < RESULT_CLASS_COUNT)
      generator->results[i] = choose_variables(generator);
  }
  for (int i = 0; i < FOREIGN_COUNT; i++) {
    Prototype *prototype = &generator->prototypes[i];
    prototype->count = 1 + choose_below(generator, MAX_FOREIGN_PARAMETERS);
    prototype->result = &CHOOSE(c_types);
    for (int j = 0; j < prototype->count; j++)
      prototype->parameters[j] = &CHOOSE(c_types);
  }
}

static void print_stg(Generator *generator) {
  PRINT("%stable::addr = \"", prelude);
  for (int i = 0; i < 256; i++)
    PRINT("\\x%02x", choose_below(generator, 256));
  PRINT("\"#;\n");
  for (int i = 0; i < FOREIGN_COUNT; i++)
    print_foreign_declarations(generator, i);
  for (int i = 0; i < generator->function_count; i++)
    print_function(generator, i);
  print_main(generator);
}

static void print_c(Generator *generator) {
  PRINT("#include \"testsuite/backend/checksum.h\"\n");
  for (int i = 0; i < FOREIGN_COUNT; i++)
    print_c_functions(generator, i);
}

static bool write_file(Generator *generator, const char *path, void (*print)(Generator *)) {
  generator->out = fopen(path, "w");
  if (generator->out)
    print(generator);
  if (generator->out && !fclose(generator->out))
    return true;
  perror(path);
  return false;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("Usage: pressure SEED COUNT\n", stderr);
    return 2;
  }
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_ascii_strtoull(argv[1], nullptr, 10));
  int count = (int)g_ascii_strtoull(argv[2], nullptr, 10);
  g_autofree Function *functions = g_new0(Function, count);
  Generator generator = {.random = random, .functions = functions, .function_count = count};
  choose_signatures(&generator);
  return !write_file(&generator, "main.stg", print_stg) ||
         !write_file(&generator, "foreign.c", print_c);
}
