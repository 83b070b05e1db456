// Suggests the closest known name for a misspelt one.
#include <string.h>

#include "stg/check/checker.h"

enum { MAX_NAME_BYTES = 64 };

// The case-insensitive edit distance, counting insertions, deletions, substitutions and adjacent
// transpositions. If the distance exceeds `limit`, the result is some value above `limit`.
static size_t compute_edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                                    size_t limit) {
  uint8_t table[MAX_NAME_BYTES + 1][MAX_NAME_BYTES + 1];
  for (size_t i = 0; i <= a_length; i++) {
    size_t row_minimum = SIZE_MAX;
    for (size_t j = 0; j <= b_length; j++) {
      size_t best = i + j;
      if (i && j) {
        bool differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
        best = MIN(MIN(table[i - 1][j], table[i][j - 1]) + 1, table[i - 1][j - 1] + differs);
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = MIN(best, table[i - 2][j - 2] + 1U);
      table[i][j] = (uint8_t)best;
      row_minimum = MIN(row_minimum, best);
    }
    if (row_minimum > limit)
      return row_minimum;
  }
  return table[a_length][b_length];
}

void rp_suggestion_add_candidate(RpSuggestion *suggestion, const char *candidate) {
  size_t name_length = strlen(suggestion->unknown_name), length = strlen(candidate);
  size_t longer = MAX(name_length, length), shorter = MIN(name_length, length);
  size_t tolerance = MAX(name_length / 3, name_length > 1);
  if (longer > MAX_NAME_BYTES || longer - shorter > tolerance)
    return;
  size_t distance =
      compute_edit_distance(suggestion->unknown_name, name_length, candidate, length, tolerance);
  // Ties are broken alphabetically, so that the result does not depend on hash table order.
  bool is_better = !suggestion->best || distance < suggestion->distance ||
                   (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0);
  if (distance <= tolerance && is_better) {
    suggestion->best = candidate;
    suggestion->distance = distance;
  }
}

void rp_suggestion_add_keys(RpSuggestion *suggestion, GHashTable *candidates) {
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, candidates);
  for (void *key; g_hash_table_iter_next(&iterator, &key, nullptr);)
    rp_suggestion_add_candidate(suggestion, key);
}

const char *rp_format_suggestion(RpChecker *checker, const RpSuggestion *suggestion) {
  return suggestion->best
             ? rp_arena_printf(checker->arena, "; did you mean `%s`?", suggestion->best)
             : "";
}
