// Prints docs/primops.md, or with --names the name of each primop.
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stg/ir/primop.h"

// One entry for each line of the table: a family's title, or NULL for a primop.
static const char *const family_titles[] = {
#define RP_FAMILY(title) title,
#define RP_PRIMOP(...) nullptr,
#include "primops/table.def"
};

static const char introduction[] =
    "# Primops\n\n"
    "<!-- `make docs` writes this page from primops/table.def. -->\n\n"
    "Arguments and results are [representations](stg.md#representations) or kinds of object. An "
    "object is evaluated first,\nand its kind is checked unless the program is built with "
    "`--unchecked`. An `action` is run with `()`, and a `handler` is\ncalled with its arguments "
    "and then `()`. A result of `any` is that of the code which the primop runs; `never` means\n"
    "that it does not return.\n";

static void print_cell(const char *text) {
  for (const char *c = text; *c; c++) {
    if (*c == '|')
      putchar('\\');
    putchar(*c);
  }
}

static void print_operands(const char *letters, const char *empty_text) {
  if (!*letters)
    fputs(empty_text, stdout);
  for (const char *letter = letters; *letter; letter++)
    printf("%s%s", letter == letters ? "" : ", ", rp_get_operand_name(*letter));
}

static void print_row(const RpPrimop *primop) {
  fputs("| `", stdout);
  print_cell(primop->name);
  fputs("` | ", stdout);
  print_operands(primop->arguments, "`()`");
  fputs(" | ", stdout);
  if (rp_primop_has_known_results(primop))
    print_operands(primop->results, "none");
  else
    fputs(rp_primop_never_returns(primop) ? "never" : "any", stdout);
  fputs(" | ", stdout);
  print_cell(primop->doc);
  fputs(" |\n", stdout);
}

static void print_reference(const RpPrimop *next_primop) {
  fputs(introduction, stdout);
  for (size_t i = 0; i < G_N_ELEMENTS(family_titles); i++)
    if (family_titles[i])
      printf("\n## %s\n\n| Primop | Arguments | Results | Meaning |\n|---|---|---|---|\n",
             family_titles[i]);
    else
      print_row(next_primop++);
}

int main(int argc, char **argv) {
  size_t count;
  const RpPrimop *primops = rp_get_primops(&count);
  if (argc == 2 && strcmp(argv[1], "--names") == 0)
    for (size_t i = 0; i < count; i++)
      puts(primops[i].name);
  else
    print_reference(primops);
  return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
