#include "stg/profile/grid.h"

#include <string.h>

enum { MAX_COLUMNS = 16, COLUMN_GAP = 2 };

RpGrid *rp_grid_new(void) {
  return g_ptr_array_new_with_free_func(g_free);
}

void rp_grid_add_row(RpGrid *grid, const char *const *row) {
  size_t count = g_strv_length((char **)row);
  g_assert(count <= MAX_COLUMNS);
  g_ptr_array_add(grid, g_memdup2(row, (count + 1) * sizeof *row));
}

void rp_grid_print_and_free(RpGrid *grid, GString *out) {
  int widths[MAX_COLUMNS] = {0};
  for (unsigned i = 0; i < grid->len; i++) {
    const char *const *row = grid->pdata[i];
    for (size_t column = 0; row[column + 1]; column++)
      widths[column] = MAX(widths[column], (int)strlen(row[column]));
  }
  for (unsigned i = 0; i < grid->len; i++) {
    const char *const *row = grid->pdata[i];
    size_t column = 0;
    for (; row[column + 1]; column++)
      g_string_append_printf(out, "%*s", COLUMN_GAP + widths[column], row[column]);
    g_string_append_printf(out, "%*s%s", COLUMN_GAP, "", row[column]);
    while (g_str_has_suffix(out->str + out->len - 1, " "))
      g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
  }
  g_ptr_array_unref(grid);
}
