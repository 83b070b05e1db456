// generate stg|haskell SEED COUNT: prints a program of COUNT random streaming cases. It takes the
// index of a case and a size. A comment marks each case that takes constant space by construction.
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "testsuite/space/forms.h"

enum { MAX_DEPTH = 4 };

typedef struct Generator {
  GRand *random;
  Language language;
  unsigned last_id;
  bool may_grow; // the current case
  unsigned use_counts[G_N_ELEMENTS(forms)];
} Generator;

static bool has_hole_of_own_type(const Form *form) {
  return strstr(form->text[STG], ((char[]){'$', form->type, 0})) ||
         (form->type == 'l' && strchr(form->text[STG], '$'));
}

// The less used of two random forms, so that a few cases cover most of them.
static const Form *choose_form(Generator *generator, char type, int depth) {
  int chosen = -1;
  for (int found = 0; found < 2;) {
    int index = g_rand_int_range(generator->random, 0, G_N_ELEMENTS(forms));
    if (forms[index].type != type || (depth <= 0 && has_hole_of_own_type(&forms[index])))
      continue;
    if (!found++ || generator->use_counts[index] < generator->use_counts[chosen])
      chosen = index;
  }
  generator->use_counts[chosen]++;
  return &forms[chosen];
}

static void print_form(Generator *generator, const Form *form, int depth) {
  unsigned id = ++generator->last_id;
  generator->may_grow |= form->space == MAY_GROW;
  for (const char *c = form->text[generator->language]; *c; c++) {
    if (*c == '$')
      print_form(generator, choose_form(generator, *++c, depth - 1), depth - 1);
    else if (*c == '~' && c[1] != '~')
      printf("%u", id);
    else
      putchar(*c == '~' ? *++c : *c);
  }
}

static void print_case(Generator *generator, unsigned index) {
  bool is_stg = generator->language == STG;
  generator->may_grow = false;
  if (!is_stg)
    printf("case%u :: Int -> IO Int\n", index);
  printf("case%u n = ", index);
  // Two cases in three are pure.
  fputs(index % 3 == 0 ? "(" : is_stg ? "(\\() -> " : "(evaluate ", stdout);
  print_form(generator, choose_form(generator, index % 3 ? 'i' : 'a', MAX_DEPTH), MAX_DEPTH - 1);
  printf(")%s\n", is_stg ? ";" : "");
  if (!generator->may_grow)
    printf("-- constant: %u\n", index);
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: generate stg|haskell SEED COUNT\n", stderr);
    return 2;
  }
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)g_ascii_strtoull(argv[2], nullptr, 10));
  Generator generator = {.random = random, .language = g_str_equal(argv[1], "stg") ? STG : HASKELL};
  unsigned count = (unsigned)g_ascii_strtoull(argv[3], nullptr, 10);
  fputs(preambles[generator.language], stdout);
  for (unsigned i = 0; i < count; i++)
    print_case(&generator, i);
  fputs("cases = [", stdout);
  for (unsigned i = 0; i < count; i++)
    printf("%scase%u", i ? ", " : "", i);
  puts(generator.language == STG ? "];" : "]");
  return 0;
}
