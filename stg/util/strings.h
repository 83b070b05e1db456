// A list that owns its strings. Once it is non-empty, its `pdata` is NULL-terminated.
#pragma once

#include <glib.h>

static inline GPtrArray *rp_strings_new(void) {
  return g_ptr_array_new_null_terminated(0, g_free, TRUE);
}

static inline void rp_strings_add(GPtrArray *strings, const char *string) {
  g_ptr_array_add(strings, g_strdup(string));
}

static inline void rp_strings_add_all(GPtrArray *strings, const GPtrArray *more) {
  for (unsigned i = 0; i < more->len; i++)
    rp_strings_add(strings, more->pdata[i]);
}
