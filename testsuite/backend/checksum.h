// The running checksum that the programs of pressure.c print. They are linked with checksum.c.
#pragma once

#include <stdint.h>

// Each adds its argument to the checksum, and returns that. All NaNs count as the same value, since
// C leaves their sign and payload open.
uint64_t add_word(uint64_t value);
uint64_t add_double(double value);
// `reps` has a letter for each further argument: `w` for an int64_t, or `d` for a double.
uint64_t add_variadic(const char *reps, ...);
void print_checksum();

// Words, then floats, then doubles, so that the bits of a NaN are never read as an integer.
extern uint64_t scratch_memory[3][64];
