// Byte mutations rarely leave text that parses. So most mutations here copy a word or a bracketed
// group from one offset in the text over another.
#include <glib.h>
#include <string.h>

#include "testsuite/fuzz/target.h"

typedef struct Span {
  size_t start;
  size_t end;
} Span;

static bool is_in_word(uint8_t c) {
  return g_ascii_isalnum(c) || c == '_' || c == '#' || c == '\'';
}

static size_t find_group_end(const uint8_t *text, size_t size, size_t offset) {
  int depth = 0;
  do {
    depth +=
        (text[offset] == '(' || text[offset] == '[') - (text[offset] == ')' || text[offset] == ']');
  } while (++offset < size && depth > 0);
  return offset;
}

// The first word or group at or after a random offset. It is empty if there is none.
static Span choose_span(GRand *random, const uint8_t *text, size_t size) {
  size_t start = (size_t)g_rand_int_range(random, 0, (gint32)size + 1);
  while (start < size && !is_in_word(text[start]) && text[start] != '(' && text[start] != '[')
    start++;
  if (start < size && !is_in_word(text[start]))
    return (Span){start, find_group_end(text, size, start)};
  Span word = {start, start};
  while (word.start > 0 && is_in_word(text[word.start - 1]))
    word.start--;
  while (word.end < size && is_in_word(text[word.end]))
    word.end++;
  return word;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Span from = choose_span(random, data, size);
  Span to = choose_span(random, data, size);
  size_t length = from.end - from.start;
  size_t new_size = size - (to.end - to.start) + length;
  if (seed % 3 == 0 || !length || new_size > max_size)
    return LLVMFuzzerMutate(data, size, max_size);
  g_autofree uint8_t *copy = g_memdup2(data + from.start, length);
  memmove(data + to.start + length, data + to.end, size - to.end);
  memcpy(data + to.start, copy, length);
  return new_size;
}
