// Tests each function of reprise/embed.h. The arguments are +RTS options.
#include <pthread.h>
#include <signal.h>

#include "guest.h"

// For the C functions that STG calls without arguments.
static _Thread_local RpHost *calling_host;
static _Thread_local int returned_call_count;

void call_twice(void (*callback)(void)) {
  for (int i = 0; i < 2; i++) {
    callback();
    returned_call_count++;
  }
}

static bool is_string(RpHost *host, RpValue *value, const char *expected) {
  char *text = rp_value_to_string(host, value, BUFSIZ, NULL);
  bool same = text && strcmp(text, expected) == 0;
  if (!same)
    fprintf(stderr, "got: %s\n", text ?: rp_host_error(host)->message);
  free(text);
  return same;
}

static bool renders_as(RpHost *host, RpValue *value, const char *expected) {
  return is_string(host, apply_by_name(host, "render", value), expected);
}

static bool has_error(RpHost *host, RpHostStatus status, const char *text) {
  const RpHostError *error = rp_host_error(host);
  if (error->status == status && strstr(error->message, text))
    return true;
  fprintf(stderr, "got status %d: %s\n", error->status, error->message);
  return false;
}

static bool has_thrown(RpHost *host, const char *message) {
  return has_error(host, RP_HOST_THROWN, "") &&
         is_string(host, apply_by_name(host, "describe", rp_host_error(host)->exception), message);
}

static RpValue *make_function_pointer(RpHost *host, void (*function)(void)) {
  return rp_value_construct(host, "Ptr", &(RpField){RP_FIELD_ADDRESS, .address = function}, 1);
}

static void test_plain_values(RpHost *host) {
  RpValue *operands[] = {rp_value_from_int(host, INT64_MIN), rp_value_from_double(host, 0.5)};
  EXPECT(is_int(host, operands[0], INT64_MIN));
  double real;
  EXPECT(rp_value_to_double(host, operands[1], &real) && real == 0.5);

  static const char text[] = "a\0\xce\xbb\xff";
  size_t size;
  RpValue *string = rp_value_from_string(host, text, sizeof text - 1);
  RpValue *bytes = rp_value_from_bytes(host, text, sizeof text - 1);
  EXPECT(rp_host_collect(host));
  char *copy = rp_value_to_string(host, string, sizeof text - 1, &size);
  EXPECT(copy && size == sizeof text - 1 && memcmp(copy, text, sizeof text) == 0);
  free(copy);
  copy = rp_value_to_bytes(host, bytes, &size);
  EXPECT(copy && size == sizeof text - 1 && memcmp(copy, text, sizeof text) == 0);
  free(copy);
  EXPECT(is_int(host, apply_by_name(host, "bytesSize", rp_value_from_bytes(host, NULL, 0)), 0));
  EXPECT(is_string(host, rp_value_from_string(host, NULL, 0), ""));
}

static void test_constructors(RpHost *host) {
  RpValue *arguments[] = {rp_host_lookup(host, "total"), rp_value_from_int(host, 100)};
  RpField thunk;
  EXPECT(rp_value_field(host, rp_host_apply(host, rp_host_lookup(host, "lazily"), arguments, 2), 0,
                        &thunk));
  RpField fields[] = {
      {RP_FIELD_WORD, .word = -1},  thunk,
      {RP_FIELD_REAL, .real = 1.5}, {RP_FIELD_VALUE, .value = rp_host_lookup(host, "bottom")},
      {RP_FIELD_REAL, .real = 2.5}, {RP_FIELD_ADDRESS, .address = &thunk}};
  RpValue *record = rp_value_construct(host, "Record", fields, 6);
  size_t count;
  EXPECT(rp_host_collect(host));
  EXPECT(strcmp(rp_value_constructor(host, record, &count), "Record") == 0 && count == 6);
  for (size_t i = 0; i < count; i++) {
    RpField field;
    EXPECT(rp_value_field(host, record, i, &field) && field.kind == fields[i].kind);
    EXPECT(field.kind == RP_FIELD_VALUE || field.word == fields[i].word);
    EXPECT(i != 1 || is_int(host, field.value, 5050));
  }
  EXPECT(renders_as(host, rp_value_construct(host, "Empty", NULL, 0), "Empty"));
  EXPECT(renders_as(host, rp_value_construct(host, "Prelude.Just", &thunk, 1), "Just 5050"));

  EXPECT(!rp_value_field(host, record, 6, &thunk) &&
         has_error(host, RP_HOST_REFUSED, "no field 6"));
  EXPECT(!rp_value_construct(host, "Record", fields, 5) &&
         has_error(host, RP_HOST_REFUSED, "6 fie"));
  EXPECT(!rp_value_construct(host, "Just", fields, 1) &&
         has_error(host, RP_HOST_REFUSED, "be ptr"));
  EXPECT(!rp_value_construct(host, "add", NULL, 0) &&
         has_error(host, RP_HOST_REFUSED, "called add"));
  fields[1] = fields[3];
  EXPECT(!rp_value_construct(host, "Record", fields, 6) && has_thrown(host, "bottom"));
}

static void test_application(RpHost *host) {
  RpValue *two = rp_value_from_int(host, 2);
  RpValue *add_two = apply_by_name(host, "add", two);
  EXPECT(is_int(host, rp_host_apply(host, add_two, &two, 1), 4));
  RpValue *too_many[] = {rp_host_lookup(host, "add"), two, two};
  EXPECT(is_int(host, rp_host_apply(host, rp_host_lookup(host, "apply"), too_many, 3), 4));
  EXPECT(rp_host_execute(host, rp_host_lookup(host, "unboxed"), NULL, 0));
  EXPECT(is_int(host, perform_by_name(host, "busy", rp_value_from_int(host, 100)), 5050));

  RpValue *tick = rp_host_lookup(host, "tick");
  EXPECT(rp_host_execute(host, tick, NULL, 0));
  rp_value_release(host, tick);
  EXPECT(rp_host_collect(host) && is_int(host, perform_by_name(host, "tick", NULL), 1));

  EXPECT(!rp_host_evaluate(host, rp_host_lookup(host, "bottom")) && has_thrown(host, "bottom"));
  rp_host_interrupt(host);
  EXPECT(!apply_by_name(host, "spin", two) && has_thrown(host, "user interrupt"));
}

static void test_api_misuse(RpHost *host) {
  RpValue *one = rp_value_from_int(host, 1);
  EXPECT(!apply_by_name(host, "absent", one) && has_error(host, RP_HOST_REFUSED, "called absent"));
  EXPECT(!rp_host_apply(host, one, &one, 1) && has_error(host, RP_HOST_REFUSED, "a function"));
  EXPECT(!rp_host_resume(host, one, one) && has_error(host, RP_HOST_REFUSED, "a continuation"));
  EXPECT(!rp_value_to_string(host, one, 9, NULL) && has_error(host, RP_HOST_REFUSED, "a string"));
  EXPECT(!rp_value_to_bytes(host, one, NULL) && has_error(host, RP_HOST_REFUSED, "a byte array"));
  EXPECT(!is_int(host, rp_host_lookup(host, "add"), 0) && has_error(host, RP_HOST_REFUSED, "I#"));
  EXPECT(!rp_value_to_string(host, rp_host_lookup(host, "endless"), 99, NULL) &&
         has_error(host, RP_HOST_REFUSED, "more than 99"));
  uint64_t count;
  EXPECT(!rp_host_statistic(host, "x", &count) && has_error(host, RP_HOST_REFUSED, "no counter"));

  RpValue *copy = rp_value_copy(host, one);
  rp_value_release(host, one);
  rp_value_release(host, one);
  EXPECT(is_int(host, copy, 1));
  EXPECT(!is_int(host, one, 1) && has_error(host, RP_HOST_REFUSED, "released"));
}

static void test_continuations(RpHost *host) {
  RpValue *k = perform_by_name(host, "suspend", NULL);
  RpValue *three = rp_value_from_int(host, 3);
  RpValue *stop = rp_value_construct(host, "DivideByZero", NULL, 0);
  EXPECT(!rp_host_discontinue(host, perform_by_name(host, "suspend", NULL), stop) &&
         has_thrown(host, "division by zero"));
  EXPECT(renders_as(host, perform_by_name(host, "wasCleaned", NULL), "True"));
  EXPECT(is_int(host, rp_host_resume(host, k, three), 6));
  EXPECT(rp_host_collect(host));
  EXPECT(is_int(host, rp_host_resume_once(host, k, three), 6));
  EXPECT(!rp_host_resume(host, k, three) && has_thrown(host, "the continuation has been consumed"));
}

static void use_host_from_inside(void) {
  RpHost *host = calling_host;
  EXPECT(rp_host_collect(host));
  EXPECT(is_int(host, apply_by_name(host, "total", rp_value_from_int(host, 100)), 5050));
  EXPECT(guest_divide(1, 0) == 0 && !rp_host_check(host) && has_thrown(host, "division by zero"));
  EXPECT(!rp_host_close(host) && has_error(host, RP_HOST_REFUSED, "running"));
}

static void test_exports(RpHost *host) {
  EXPECT(guest_divide(12, 4) == 3 && rp_host_check(host));
  EXPECT(guest_divide(1, 0) == 0 && guest_divide(12, 4) == 0);
  EXPECT(!rp_host_check(host) && has_thrown(host, "division by zero"));
  EXPECT(guest_divide(12, 4) == 3);

  RpField cell[] = {{RP_FIELD_VALUE, .value = rp_value_from_int(host, 9)},
                    {RP_FIELD_VALUE, .value = rp_value_construct(host, "Nil", NULL, 0)}};
  EXPECT(guest_sum(rp_value_construct(host, "Cons", cell, 2)) == 9);
  EXPECT(rp_value_field(host, perform_by_name(host, "tripler", NULL), 0, cell));
  EXPECT(((int32_t (*)(int32_t))cell->address)(-5) == -15);
  EXPECT(perform_by_name(host, "callSafely", make_function_pointer(host, use_host_from_inside)));

  RpHost *other = rp_host_open(&rp_library_Guest, NULL, NULL);
  EXPECT(guest_count() == 0);
  EXPECT(guest_count() == 1);
  rp_host_select(host);
  EXPECT(guest_count() == 0);
  rp_host_select(other);
  EXPECT(guest_divide(1, 0) == 0 && !rp_host_close(other));
}

static void test_exit_in_callback(RpHost *host) {
  EXPECT(!perform_by_name(host, "insideC", rp_host_lookup(host, "leave")) &&
         returned_call_count == 2);
  EXPECT(has_error(host, RP_HOST_EXITED, "") && rp_host_error(host)->exit_code == 7);
  EXPECT(!rp_value_from_int(host, 1) && has_error(host, RP_HOST_EXITED, ""));
  EXPECT(guest_divide(12, 4) == 0);
}

static void test_failed_check_in_callback(RpHost *host) {
  EXPECT(!perform_by_name(host, "insideC", rp_host_lookup(host, "mistype")) &&
         returned_call_count == 2);
  EXPECT(has_error(host, RP_HOST_FAILED, "Guest.stg:"));
}

static void call_back(void) {
  returned_call_count += guest_divide(12, 4) == 0;
}

static void test_unsafe_callback(RpHost *host) {
  EXPECT(!perform_by_name(host, "callUnsafely", make_function_pointer(host, call_back)) &&
         returned_call_count == 1);
  EXPECT(has_error(host, RP_HOST_FAILED, "not declared `foreign safe`"));
}

static void test_freed_callback(RpHost *host) {
  RpValue *callback = perform_by_name(host, "tripler", NULL);
  RpField pointer;
  EXPECT(rp_value_field(host, callback, 0, &pointer) && perform_by_name(host, "discard", callback));
  EXPECT(((int32_t (*)(int32_t))pointer.address)(1) == 0);
  EXPECT(!rp_host_check(host) && has_error(host, RP_HOST_FAILED, "has been freed"));
}

static void *divide_in_host(void *host) {
  rp_host_select(host);
  EXPECT(guest_divide(12, 4) == 3);
  return NULL;
}

static void *check_host(void *host) {
  EXPECT(!rp_host_check(host));
  return NULL;
}

static void run_on_another_thread(void *(*body)(void *)) {
  pthread_t thread;
  EXPECT(pthread_create(&thread, NULL, body, calling_host) == 0);
  pthread_join(thread, NULL);
}

static void call_back_on_another_thread(void) {
  run_on_another_thread(divide_in_host);
}

static void use_host_on_another_thread(void) {
  run_on_another_thread(check_host);
}

static void test_another_thread(RpHost *host) {
  EXPECT(perform_by_name(host, "callSafely",
                         make_function_pointer(host, call_back_on_another_thread)));
  EXPECT(!perform_by_name(host, "callSafely",
                          make_function_pointer(host, use_host_on_another_thread)));
  EXPECT(has_error(host, RP_HOST_FAILED, "another OS thread"));
}

static void test_options_and_limits(void) {
  const char *error_message = NULL;
  EXPECT(!rp_host_open(&rp_library_Guest, (const char *[]){"-Ax", NULL}, &error_message) &&
         error_message);
  RpHost *host = rp_host_open(&rp_library_Guest, (const char *[]){"-M4m", NULL}, NULL);
  EXPECT(!apply_by_name(host, "retainData", rp_value_from_int(host, 100000000)) &&
         has_thrown(host, "heap overflow"));

  static char large[5 << 20];
  EXPECT(!rp_value_from_bytes(host, large, sizeof large) &&
         has_error(host, RP_HOST_REFUSED, "hold"));
  EXPECT(!rp_value_from_string(host, large, 1 << 20) &&
         has_error(host, RP_HOST_REFUSED, "a string"));

  // Constructing values must trigger collections, even if no STG code runs.
  for (int i = 0; i < 200000; i++)
    rp_value_release(host, rp_value_from_string(host, "some garbage", 12));
  uint64_t bytes;
  EXPECT(rp_host_collect(host) && rp_host_statistic(host, "live_bytes", &bytes) && bytes < 100000);
  EXPECT(rp_host_statistic(host, "peak_heap_bytes", &bytes) && bytes < 64 << 20);
  EXPECT(rp_host_close(host));
}

static void test_no_signal_handler_is_installed(RpHost *host) {
  EXPECT(perform_by_name(host, "busy", rp_value_from_int(host, 1)));
  const int signals[] = {SIGINT, SIGPIPE, SIGALRM, SIGVTALRM, SIGTERM};
  for (size_t i = 0; i < sizeof signals / sizeof signals[0]; i++) {
    struct sigaction action;
    EXPECT(sigaction(signals[i], NULL, &action) == 0);
    EXPECT(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN);
  }
}

int main(__attribute__((unused)) int argc, const char **argv) {
  void (*const tests[])(RpHost *) = {
      test_plain_values,     test_constructors,   test_application,
      test_api_misuse,       test_continuations,  test_exports,
      test_exit_in_callback, test_another_thread, test_failed_check_in_callback,
      test_unsafe_callback,  test_freed_callback, test_no_signal_handler_is_installed};
  for (size_t i = 0; i < sizeof tests / sizeof tests[0]; i++) {
    calling_host = rp_host_open(&rp_library_Guest, argv + 1, NULL);
    returned_call_count = 0;
    EXPECT(calling_host);
    tests[i](calling_host);
    EXPECT(rp_host_close(calling_host));
  }
  test_options_and_limits();
  puts("passed");
}
