// arithmetic SEED COUNT: prints an STG program that applies each arithmetic primop to its edge
// values, and passes the results to the checks of oracle.h. Operands are in registers, in memory or
// constant. COUNT constants are tried for each operand; the first are distinct edge values.
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "testsuite/backend/oracle.h"

enum { RANDOM_OPERAND_COUNT = 6 };

// The index of an operand is the loop variable `i`, `j` or `k`, or a constant.
typedef struct Operand {
  enum { IN_REGISTER, IN_MEMORY, CONSTANT } location;
  char variable;
  uint64_t index;
} Operand;

static const char prelude[] =
    "foreign makeOperandArray (int8, uint64) -> addr = \"make_operand_array\";\n"
    "foreign passesGuard (uint64, uint64, uint64, uint64) -> uint8 = \"passes_guard\";\n"
    "foreign checkResults (uint64, addr, uint64, uint64, uint64, uint64, uint64, uint64, uint64)\n"
    "  -> void = \"check_results\";\n"
    "foreign printCoverage () -> void = \"print_coverage\";\n";

static void print_constant(char rep, uint64_t bits) {
  union {
    uint64_t word;
    double as_double;
    float as_float;
  } real = {bits};
  double value = rep == 'f' ? real.as_float : real.as_double;
  if (rep == 'w')
    printf(" 0x%" PRIx64 "#", bits);
  else if (rep == 'a')
    printf(" (int2Addr# 0x%" PRIx64 "#)", bits);
  else if (isfinite(value))
    printf(" (%a%s)", value, rep == 'f' ? "#" : "##");
  else
    printf(" (%s 0x%" PRIx64 "#)", rep == 'f' ? "word32ToFloat#" : "word64ToDouble#", bits);
}

static void print_load(char rep, char variable) {
  static const char reps[] = "wafd";
  static const char *const types[] = {"Word", "Addr", "Float", "Double"};
  printf(" (read%sOffAddr# operands %c)", types[strchr(reps, rep) - reps], variable);
}

static void print_indices(const Operand *operands, size_t count) {
  for (size_t i = 0; i < MAX_OPERANDS; i++) {
    if (i < count && operands[i].location != CONSTANT)
      printf(" %c", operands[i].variable);
    else
      printf(" %" PRIu64 "#", i < count ? operands[i].index : 0);
  }
}

// The result `known_index` is passed as `known_text`, unless that is NULL.
static void print_check(const Primop *primop, const Operand *operands, size_t known_index,
                        const char *known_text) {
  static const char *const locations[] = {"register", "memory", "constant"};
  printf("checkResults %td# \"%s", primop - primops, known_text ? "branch" : "value");
  for (size_t i = 0; primop->arguments[i]; i++)
    printf(" %s", locations[operands[i].location]);
  printf("\"#");
  print_indices(operands, strlen(primop->arguments));
  for (size_t i = 0; i < MAX_RESULTS; i++) {
    static const char reps[] = "wafd";
    static const char *const casts[] = {"", "addr2Int# ", "floatToWord32# ", "doubleToWord64# "};
    if (known_text && i == known_index)
      printf(" %s", known_text);
    else if (i < strlen(primop->results))
      printf(" (%sr%zu)", casts[strchr(reps, primop->results[i]) - reps], i);
    else
      printf(" 0#");
  }
}

// The index of the result that is a comparison or a carry, or -1.
static int find_truth_result(const Primop *primop) {
  if (g_regex_match_simple("_(eq|ne|[lg][te]|overflows|add_wide)$|^int_multiply_wide$",
                           primop->c_name, 0, 0))
    return 0;
  return g_regex_match_simple("_(overflow|carry|borrow)$", primop->c_name, 0, 0) ? 1 : -1;
}

static void print_application(const Primop *primop, const Operand *operands, int branch_index) {
  size_t result_count = strlen(primop->results);
  bool has_guard = !g_str_equal(primop->guard, "none");
  printf("      ");
  if (has_guard) {
    printf("if passesGuard %td#", primop - primops);
    print_indices(operands, strlen(primop->arguments));
    printf(" then ");
  }
  printf(g_ascii_isalpha(primop->name[0]) ? "case %s" : "case (%s)", primop->name);
  for (size_t i = 0; primop->arguments[i]; i++) {
    char rep = primop->arguments[i];
    if (operands[i].location == CONSTANT)
      print_constant(rep, get_operand_bits(rep, operands[i].index));
    else if (operands[i].location == IN_MEMORY)
      print_load(rep, operands[i].variable);
    else
      printf(" %c%c", rep, operands[i].variable);
  }
  printf("%s of { %s", *primop->arguments ? "" : " ()", result_count > 1 ? "(# " : "");
  for (size_t i = 0; i < result_count; i++)
    printf("%sr%zu", i ? ", " : "", i);
  printf("%s -> ", result_count > 1 ? " #)" : "");
  if (branch_index >= 0) {
    printf("if r%d then ", branch_index);
    print_check(primop, operands, branch_index, "1#");
    printf(" else ");
  }
  print_check(primop, operands, branch_index, branch_index >= 0 ? "0#" : nullptr);
  printf(" }%s;\n", has_guard ? " else (# #)" : "");
}

// A truth value is both materialised and branched on.
static void print_case(const Primop *primop, Operand first, Operand second) {
  Operand operands[MAX_OPERANDS] = {first, second, {IN_REGISTER, 'k', 0}};
  print_application(primop, operands, -1);
  int branch_index = find_truth_result(primop);
  if (branch_index >= 0)
    print_application(primop, operands, branch_index);
}

// Binds the operand with this index in the two representations that a primop may take.
static void print_binding(char rep, char variable) {
  printf("      %c%c <-", rep, variable);
  print_load(rep, variable);
  printf(";\n");
  if (rep == 'a')
    printf("      w%c <- addr2Int# a%c;\n", variable, variable);
}

static Operand choose_constant(GRand *random, char rep, size_t start, size_t number) {
  size_t edge_count = count_edge_values(rep);
  return (Operand){CONSTANT, 0,
                   number < edge_count ? (start + number) % edge_count : g_rand_int(random)};
}

static void print_test(GRand *random, const Primop *primop, size_t constant_count) {
  char rep = *primop->arguments ? *primop->arguments : 'w';
  bool is_binary = strlen(primop->arguments) > 1;
  size_t count = count_edge_values(rep) + RANDOM_OPERAND_COUNT;
  Operand first = {IN_REGISTER, 'i', 0};
  Operand second = {IN_REGISTER, 'j', 0};
  printf("\ntest%td () = do {\n  operands <- makeOperandArray '%c'# %zu#;\n", primop - primops, rep,
         count);
  printf("  join { loop n::word = if n ==# %zu# then Unit else do {\n",
         is_binary ? count * count : count);
  printf("      (# j, i #) <- quotRemInt# n %zu#;\n      k <- remInt# (i +# 3# *# j) %zu#;\n",
         count, count);
  for (const char *variable = "ijk"; *variable; variable++)
    print_binding(rep, *variable);
  print_case(primop, first, second);
  print_case(primop, (Operand){IN_MEMORY, 'i', 0}, second);
  if (is_binary) {
    print_case(primop, first, (Operand){IN_MEMORY, 'j', 0});
    print_case(primop, first, first);
  }
  printf("      if j then (# #) else do {\n");
  size_t start = g_rand_int(random);
  for (size_t number = 0; number < constant_count; number++) {
    Operand constant = choose_constant(random, rep, start, number);
    print_case(primop, constant, choose_constant(random, rep, g_rand_int(random), number));
    if (is_binary) {
      print_case(primop, first, constant);
      print_case(primop, constant, first);
    }
  }
  printf("      (# #) };\n      loop (n +# 1#) } } in loop 0#\n};\n");
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("Usage: arithmetic SEED COUNT\n", stderr);
    return 2;
  }
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_ascii_strtoull(argv[1], nullptr, 10));
  g_autoptr(GHashTable) c_names = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GString) calls = g_string_new(nullptr);
  fputs(prelude, stdout);
  for (size_t i = 0; i < primop_count; i++) {
    if (!g_hash_table_add(c_names, (void *)primops[i].c_name))
      continue;
    print_test(random, &primops[i], g_ascii_strtoull(argv[2], nullptr, 10));
    g_string_append_printf(calls, "test%zu, ", i);
  }
  printf("\nmain () = forEach [%s\\() -> do { printCoverage (); Unit }] (\\test -> test ());\n",
         calls->str);
  return 0;
}
