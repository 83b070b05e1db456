// An application that runs Quiz.stg, and keeps its continuations between events.
//
//   reprise build --library Quiz.stg -o quiz.o
//   cc host.c quiz.o $(pkg-config --cflags --libs reprise) -o host
#include <reprise/embed.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const RpLibrary rp_library_Quiz;

static RpValue *call(RpHost *host, const char *name, RpValue *argument, bool is_action) {
  RpValue *function = rp_host_lookup(host, name);
  RpValue *result = (is_action ? rp_host_perform : rp_host_apply)(host, function, &argument, 1);
  rp_value_release(host, function);
  return result;
}

// Releases the string.
static void say(RpHost *host, const char *speaker, RpValue *string) {
  char *text = rp_value_to_string(host, string, BUFSIZ, NULL);
  printf("%s: %s\n", speaker, text ? text : rp_host_error(host)->message);
  free(text);
  rp_value_release(host, string);
}

// Shows and releases a step. Returns the continuation that waits for an answer, if there is one.
static RpValue *show_step(RpHost *host, RpValue *step) {
  RpField text;
  RpField continuation = {RP_FIELD_VALUE, {NULL}};
  if (!rp_value_field(host, step, 0, &text)) {
    say(host, "error", call(host, "describe", rp_host_error(host)->exception, false));
    return NULL;
  }
  say(host, "quiz", text.value);
  if (strcmp(rp_value_constructor(host, step, NULL), "Asks") == 0)
    rp_value_field(host, step, 1, &continuation);
  rp_value_release(host, step);
  return continuation.value;
}

static RpValue *answer(RpHost *host, RpValue *waiting, int number) {
  printf("host: %d\n", number);
  RpValue *value = rp_value_from_int(host, number);
  RpValue *step = rp_host_resume(host, waiting, value);
  rp_value_release(host, value);
  return show_step(host, step);
}

int main(void) {
  const char *error_message;
  RpHost *host = rp_host_open(&rp_library_Quiz, NULL, &error_message);
  if (!host) {
    fprintf(stderr, "%s\n", error_message);
    return EXIT_FAILURE;
  }
  RpValue *name = rp_value_from_string(host, "Ada", strlen("Ada"));
  RpValue *first = show_step(host, call(host, "start", name, true));
  RpValue *second = answer(host, first, 12);
  // The same question can be answered again and again.
  answer(host, second, 4);
  answer(host, second, 0);
  answer(host, second, 6);
  return rp_host_close(host) ? EXIT_SUCCESS : EXIT_FAILURE;
}
