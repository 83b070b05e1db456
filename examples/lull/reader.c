#include "reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 1000 };

typedef struct Reader {
  FILE *input;
  int next;
  Node place; // of `next`
} Reader;

void *allocate(void *old, size_t size_bytes) {
  void *memory = realloc(old, size_bytes);
  if (!memory)
    abort();
  return memory;
}

void fail(const Node *where, const char *message) {
  fprintf(stderr, "%s:%d:%d: %s%s%s\n", where->file, where->line, where->column, where->name,
          *where->name ? ": " : "", message);
  exit(EXIT_FAILURE);
}

static void advance(Reader *reader) {
  bool new_line = reader->next == '\n';
  reader->next = getc(reader->input);
  bool starts_character = (reader->next & 0xc0) != 0x80;
  reader->place.line += new_line;
  reader->place.column = new_line ? 1 : reader->place.column + starts_character;
}

static void skip_blanks(Reader *reader) {
  for (bool in_comment = false; reader->next != EOF; advance(reader)) {
    in_comment = reader->next == ';' || (in_comment && reader->next != '\n');
    if (!in_comment && !isspace(reader->next))
      return;
  }
}

static void read_atom(Reader *reader, Node *node) {
  node->unboxed = reader->next == '#';
  if (node->unboxed)
    advance(reader);
  char *text = NULL;
  size_t length = 0;
  for (; reader->next > ' ' && !strchr("();#", reader->next); advance(reader)) {
    text = allocate(text, length + 2);
    text[length++] = (char)reader->next;
    text[length] = 0;
  }
  if (!text)
    fail(&reader->place, "expected a name, a number or (");
  char *end;
  errno = 0;
  node->number = strtoll(text, &end, 10);
  node->kind = *end ? NAME : NUMBER;
  node->name = *end ? text : "";
  if (node->kind == NUMBER && errno)
    fail(node, "the number does not fit in 64 bits");
}

static Node *new_node(const Reader *reader) {
  return memcpy(allocate(NULL, sizeof(Node)), &reader->place, sizeof(Node));
}

static void read_items(Reader *reader, Node *list, int closer, int depth) {
  if (depth > MAX_NESTING)
    fail(list, "lists are nested too deeply");
  list->kind = LIST;
  for (skip_blanks(reader); reader->next != closer; skip_blanks(reader)) {
    if (reader->next == EOF)
      fail(list, "this ( is never closed");
    Node *item = new_node(reader);
    if (reader->next == '(') {
      advance(reader);
      read_items(reader, item, ')', depth + 1);
      advance(reader);
    } else {
      read_atom(reader, item);
    }
    list->items = (Node **)allocate((void *)list->items, (list->count + 1) * sizeof(Node *));
    list->items[list->count++] = item;
  }
}

Node *read_program(const char *file) {
  Reader reader = {.input = fopen(file, "r"), .place = {.file = file, .line = 1, .name = ""}};
  if (!reader.input)
    fail(&reader.place, strerror(errno));
  advance(&reader);
  for (const char *mark = "\xef\xbb\xbf"; *mark && reader.next == (unsigned char)*mark; mark++) {
    advance(&reader);
    reader.place.column = 1;
  }
  Node *program = new_node(&reader);
  read_items(&reader, program, EOF, 0);
  if (ferror(reader.input) || fclose(reader.input) != 0)
    fail(program, strerror(errno));
  return program;
}
