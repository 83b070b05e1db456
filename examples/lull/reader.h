// Lull's syntax: numbers, names, and lists of those in parentheses.
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum Kind { NUMBER, NAME, LIST } Kind;

// The compiler is short-lived, so nothing is freed.
typedef struct Node {
  Kind kind;
  const char *file;
  int line, column;
  int64_t number;
  const char *name; // empty unless it is a name
  bool unboxed;     // whether the name had a # before it
  struct Node **items;
  int count;
} Node;

// The whole file, as one list.
Node *read_program(const char *file);

typedef struct Reader {
  FILE *input;
  int next;
  Node place; // of `next`
} Reader;

Reader open_reader(FILE *input, const char *file);
// Returns the next item, or NULL at the end. Reads one character beyond the item.
Node *read_next_item(Reader *reader);
void skip_line(Reader *reader);

// If this is not NULL, `fail` jumps to it instead of exiting.
extern jmp_buf *failure_handler;

void *allocate(void *old, size_t size_bytes);
_Noreturn void fail(const Node *where, const char *message);
