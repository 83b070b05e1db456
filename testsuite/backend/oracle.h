// Reference definitions of the arithmetic primops, which share no code with the compiler. The
// generator reads the tables, and the program that it generates is linked with the checks.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MAX_OPERANDS = 3, MAX_RESULTS = 4 };

// The bits of a primop's operands or results. A float is in the low half of its word.
typedef struct Words {
  uint64_t items[MAX_RESULTS];
} Words;

typedef struct Primop {
  const char *name;
  const char *c_name;
  const char *arguments; // a letter for each representation, as in primops/table.def
  const char *results;
  const char *guard;
  Words (*compute)(Words operands);
} Primop;

extern const Primop primops[];
extern const size_t primop_count;

// Each representation has an endless sequence of operands: its edge values, then pseudo-random
// ones.
size_t count_edge_values(char rep);
uint64_t get_operand_bits(char rep, uint64_t index);
// An array of the first `count` operands, which the next call for this `rep` overwrites.
const void *make_operand_array(char rep, size_t count);

// These take an index into `primops`, and the index of each operand.
bool passes_guard(size_t primop_index, uint64_t first, uint64_t second, uint64_t third);
// Prints a line if the results differ from the reference. `form` describes the operands.
void check_results(size_t primop_index, const char *form, uint64_t first, uint64_t second,
                   uint64_t third, uint64_t result0, uint64_t result1, uint64_t result2,
                   uint64_t result3);
// Prints the number of primops that check_results has seen under none of their names.
void print_coverage();
