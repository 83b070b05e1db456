#include "stg/tools/repl/lines.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HISTORY_LINE_COUNT = 1000 };

static const char byte_order_mark[] = "\uFEFF";

static const char *get_prompt(EditLine *editor) {
  const RpLineReader *reader;
  el_get(editor, EL_CLIENTDATA, &reader);
  return reader->prompt;
}

void rp_line_reader_init(RpLineReader *reader) {
  *reader = (RpLineReader){};
  if (!isatty(STDIN_FILENO))
    return;
  setlocale(LC_CTYPE, "C.UTF-8"); // STG is UTF-8 in every locale
  g_autofree char *directory = g_build_filename(g_get_user_state_dir(), "reprise", nullptr);
  g_mkdir_with_parents(directory, S_IRWXU);
  reader->history_path = g_build_filename(directory, "history", nullptr);
  reader->history = history_init();
  HistEvent event;
  history(reader->history, &event, H_SETSIZE, HISTORY_LINE_COUNT);
  history(reader->history, &event, H_SETUNIQUE, 1);
  history(reader->history, &event, H_LOAD, reader->history_path);

  reader->editor = el_init("reprise", stdin, stdout, stderr);
  el_set(reader->editor, EL_CLIENTDATA, reader);
  el_set(reader->editor, EL_PROMPT, get_prompt);
  el_set(reader->editor, EL_EDITOR, "emacs");
  el_set(reader->editor, EL_SIGNAL, 1);
  el_set(reader->editor, EL_HIST, history, reader->history);
  el_source(reader->editor, nullptr);
}

void rp_line_reader_clear(RpLineReader *reader) {
  if (!reader->editor)
    return;
  history(reader->history, &(HistEvent){}, H_SAVE, reader->history_path);
  history_end(reader->history);
  el_end(reader->editor);
  g_free(reader->history_path);
}

static RpLineStatus read_from_terminal(RpLineReader *reader, GString *line) {
  int length;
  const char *text = el_gets(reader->editor, &length);
  if (!text) {
    bool is_cancelled = length < 0 && errno == EINTR;
    putchar('\n');
    return is_cancelled ? RP_LINE_CANCELLED : RP_LINE_END;
  }
  g_string_assign(line, text);
  if (text[strspn(text, " \t\n")])
    history(reader->history, &(HistEvent){}, H_ENTER, text);
  return RP_LINE_READ;
}

// Returns LF for each of CR, LF and CRLF.
static int read_character(void) {
  int c = getchar();
  if (c != '\r')
    return c;
  c = getchar();
  if (c != '\n')
    ungetc(c, stdin);
  return '\n';
}

// Uses stdio, so that `getLine` in an input reads the next line.
static RpLineStatus read_from_stream(GString *line) {
  g_string_truncate(line, 0);
  for (int c = 0; c != '\n';) {
    c = read_character();
    if (c != EOF)
      g_string_append_c(line, (char)c);
    else if (ferror(stdin) && errno == EINTR)
      clearerr(stdin);
    else
      break;
  }
  return line->len ? RP_LINE_READ : RP_LINE_END;
}

RpLineStatus rp_read_line(RpLineReader *reader, const char *prompt, GString *line) {
  reader->prompt = prompt;
  RpLineStatus status = reader->editor ? read_from_terminal(reader, line) : read_from_stream(line);
  if (status != RP_LINE_READ)
    return status;
  if (reader->line_count++ == 0 && g_str_has_prefix(line->str, byte_order_mark))
    g_string_erase(line, 0, sizeof byte_order_mark - 1);
  if (line->len && line->str[line->len - 1] == '\n')
    g_string_truncate(line, line->len - 1);
  return RP_LINE_READ;
}
