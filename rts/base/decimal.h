// Converts floating-point numbers to and from text for the STG library, independently of the host's
// locale.
#pragma once

enum { RP_DECIMAL_SIZE = 32 };

// Writes the shortest decimal that round-trips to `value`, in Haskell's format: 0.1, 1234567.0,
// 1.0e-2, NaN, -Infinity. If `is_float`, it round-trips at single precision.
void rp_decimal_format(char text[RP_DECIMAL_SIZE], double value, bool is_float);

// Equivalent to strtod in the C locale.
double rp_decimal_parse(const char *text, char **end);
