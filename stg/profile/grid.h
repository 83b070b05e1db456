// Aligned text tables for a terminal.
#pragma once

#include <glib.h>

// A list of rows of strings, which must outlive the grid. The last cell of a row is a left-aligned
// label, and the others are right-aligned.
typedef GPtrArray RpGrid;

RpGrid *rp_grid_new(void);
#define RP_GRID_ADD_ROW(grid, ...)                                                                 \
  rp_grid_add_row(grid, (const char *const[]){__VA_ARGS__, nullptr})
void rp_grid_add_row(RpGrid *grid, const char *const *row);
// Appends the formatted table to `out`, and frees `grid`.
void rp_grid_print_and_free(RpGrid *grid, GString *out);
